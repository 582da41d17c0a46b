# A small component file that uses all of format 1. It must always load, with the same digest.
name: sample
version: 1
slots: [{pens: 2, paper: 2}, {pens: 1, paper: 1}, {paper: 1}]
books:
  - colour: red
    symbols: [lens, star]
    cover: {pens: 1, draw: 1}
    back_cover: {points: 2}
    starting_pages: [{id: s0, bonus: {pens: 1}, front: {pens: 2}, back: {paper: 1}}]
    pages:
      - {id: s1, name: Lens, symbol: lens, bonus: {draw: 1}, front: {write: {free: true}}}
      - {id: s2, name: Lens, symbol: lens, bonus: {draw: 1}, front: {write: {free: true}}, back: {files: 1}}
      - {id: s3, symbol: star, front: {points: 1, per: {pages: red, symbol: lens, at_most: 4}}}
      - {id: s4, symbol: star, front: {one_of: [{pens: 3}, {pay: {discard: [any]}, points: 4}]}}
    track: [{price: {pens: 1}, benefit: {paper: 1}}, {price: {pens: 2, paper: 1}}]
    above_track: {points: 2}
    objectives:
      - {id: a, benefits: [{pens: 2}], tiles: [{points: 5, symbols: [lens]}, {points: 9, different: 2}]}
      - {id: b, benefits: [{draw: 1}], tiles: [{points: 8, groups: [2]}]}
  - colour: green
    symbols: [gear]
    starting_pages: [{id: i0, front: {paper: 2}}]
    pages:
      - {id: i1, symbol: gear, front: {needs: {board: [red, green, gold]}, points: 5}}
      - {id: i2, symbol: gear, front: {needs: {count: {steps: any}, at_least: 2}, files: 2}}
      - {id: i3, symbol: gear, front: {advance: {times: 2, colour: green, discount: {paper: 1}}}}
      - {id: i4, symbol: gear, front: {action: [close, draw]}}
    track: [{price: {paper: 2}, benefit: {points: 1}}]
    objectives:
      - {id: a, benefits: [{pens: 2}], tiles: [{points: 8, symbols: [gear, gear]}]}
      - {id: b, benefits: [{pens: 2}], tiles: [{points: 8, groups: [2]}]}
  - colour: gold
    symbols: [coin, ship]
    starting_pages: [{id: t0, front: {files: 1}}]
    pages: [{id: t1, symbol: coin}, {id: t2, symbol: coin}, {id: t3, symbol: ship}, {id: t4}]
    track: [{price: {pens: 1, points: 1}}]
    objectives:
      - {id: a, benefits: [{pens: 2}], tiles: [{points: 9, sequence: [coin, ship]}]}
      - {id: b, benefits: [{pens: 2}], tiles: [{points: 8, sequence: [ship, coin], gaps: true}]}
chronicle:
  cover: {pens: 1}
  leaves:
    - {id: c1, front: {paper: 1}, back: {points: 2}}
    - {id: c2, front: {draw: 1}, back: {points: 1}}
    - {id: c3, front: {pens: 1}, back: {points: 2}}
    - {id: c4, front: {paper: 1}, back: {points: 1}}
    - {id: c5, front: {draw: 1}, back: {points: 2}}
    - {id: c6, front: {pens: 1}, back: {points: 1}}
    - {id: c7, front: {paper: 1}, back: {points: 2}}
    - {id: c8, front: {draw: 1}, back: {points: 1}}
    - {id: c9, front: {pens: 1}, back: {points: 2}}
    - {id: c10, front: {paper: 1}, back: {points: 1}}
    - {id: c11, front: {draw: 1}, back: {points: 2}}
    - {id: c12, front: {pens: 1}, back: {points: 1}}
    - {id: c13, front: {paper: 1}, back: {points: 2}}
    - {id: c14, front: {draw: 1}, back: {points: 1}}
    - {id: c15, front: {pens: 1}, back: {points: 2}}
