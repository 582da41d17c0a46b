name: birds@1
note: A sample with every field of a deck.
sets:
  - id: crows
    name: Crows
    colour: "#37474F"
    from_mya: 17
    to_mya: 0
    cards:
      - {id: raven, name: Raven}
      - {id: rook, name: Rook}
      - {name: Jackdaw}
      - {id: magpie}
  - id: owls
  - id: gulls
