quartets:
  players:
  - hand: [gulls/2, gulls/3]
    handSize: 2
  - hand: [owls/1, owls/3, owls/4, gulls/1]
    handSize: 4
    laid: [crows]
  toMove: 0
  deckSize: 2
  deck: [gulls/4, owls/2]
  log:
  - ask: {seat: 0, target: 1, card: raven, hit: true}
  - ask: {seat: 0, target: 1, card: rook, hit: false}
  - draw: {seat: 0}
  - ask: {seat: 1, target: 0, card: raven, hit: true}
  - ask: {seat: 1, target: 0, card: owls/1, hit: true}
  - ask: {seat: 1, target: 0, card: magpie, hit: true}
  - ask: {seat: 1, target: 0, card: owls/3, hit: false}
  - draw: {seat: 1}
  - ask: {seat: 0, target: 1, card: gulls/4, hit: false}
  - draw: {seat: 0}
  - ask: {seat: 1, target: 0, card: owls/3, hit: true}
  - ask: {seat: 1, target: 0, card: gulls/4, hit: false}
  - draw: {seat: 1}
  - lay: {seat: 1, set: crows}
  rules: {turnToAsked: true, handSize: 3}
  customDeck:
    name: birds@1
    note: A sample with every field of a deck.
    sets:
    - id: crows
      name: Crows
      cards:
      - {id: raven, name: Raven}
      - {id: rook, name: Rook}
      - {name: Jackdaw}
      - {id: magpie}
      colour: '#37474F'
      fromMya: 17.0
      toMya: 0.0
    - {id: owls}
    - {id: gulls}
