version: 1
seat: 1
decisions:
- view:
    goFish:
      players:
      - {handSize: 8}
      - hand: [A, '6', '7', '7', '10', J, J]
        handSize: 7
      toMove: 1
      deckSize: 37
      log:
      - ask: {seat: 0, target: 1, rank: '5', received: 0}
      - draw: {seat: 0, caught: false}
  move:
    notation: ask 0 A
    label: Ask seat 0 for Aces
    goFish: {target: 0, rank: A}
- view:
    goFish:
      players:
      - {handSize: 11}
      - hand: [A, '2', '6', '10', J, J]
        handSize: 6
      toMove: 1
      deckSize: 35
      log:
      - ask: {seat: 0, target: 1, rank: '5', received: 0}
      - draw: {seat: 0, caught: false}
      - ask: {seat: 1, target: 0, rank: A, received: 0}
      - draw: {seat: 1, caught: false}
      - ask: {seat: 0, target: 1, rank: '7', received: 2}
      - ask: {seat: 0, target: 1, rank: Q, received: 0}
      - draw: {seat: 0, caught: false}
  move:
    notation: ask 0 2
    label: Ask seat 0 for Twos
    goFish: {target: 0, rank: '2'}
- view:
    goFish:
      players:
      - {handSize: 13}
      - hand: ['2', '6', '8', '10', J, J]
        handSize: 6
      toMove: 1
      deckSize: 33
      log:
      - ask: {seat: 0, target: 1, rank: '5', received: 0}
      - draw: {seat: 0, caught: false}
      - ask: {seat: 1, target: 0, rank: A, received: 0}
      - draw: {seat: 1, caught: false}
      - ask: {seat: 0, target: 1, rank: '7', received: 2}
      - ask: {seat: 0, target: 1, rank: Q, received: 0}
      - draw: {seat: 0, caught: false}
      - ask: {seat: 1, target: 0, rank: '2', received: 0}
      - draw: {seat: 1, caught: false}
      - ask: {seat: 0, target: 1, rank: A, received: 1}
      - ask: {seat: 0, target: 1, rank: '7', received: 0}
      - draw: {seat: 0, caught: false}
  move:
    notation: ask 0 8
    label: Ask seat 0 for Eights
    goFish: {target: 0, rank: '8'}
