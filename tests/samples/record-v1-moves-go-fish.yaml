version: 1
start:
  goFish:
    players:
    - hand: ['3', '3', '5', '6', '6', '7', '8']
      handSize: 7
    - hand: [A, '6', '7', '7', '10', J, J]
      handSize: 7
    toMove: 0
    deckSize: 38
    deck: [Q, '2', A, '8', '5', '2', K, '4', '3', Q, '4', J, '5', '7', K, K, '10', '9', '8', '2', '3',
      Q, '4', A, '9', '10', '2', J, '10', '8', '4', '9', A, Q, '9', K, '5', '6']
moves:
- {notation: ask 1 5}
- {notation: ask 0 A}
- {notation: ask 1 7}
- {notation: ask 1 Q}
- {notation: ask 0 2}
- {notation: ask 1 A}
- {notation: ask 1 7}
- {notation: ask 0 8}
- {notation: ask 0 10}
- {notation: ask 1 3}
- {notation: ask 0 6}
- {notation: ask 0 2}
- {notation: ask 1 K}
- {notation: ask 0 4}
- {notation: ask 1 Q}
- {notation: ask 1 5}
- {notation: ask 0 8}
- {notation: ask 1 4}
- {notation: ask 1 K}
- {notation: ask 0 J}
- {notation: ask 1 A}
- {notation: ask 0 8}
- {notation: ask 1 Q}
- {notation: ask 0 8}
- {notation: ask 1 10}
- {notation: ask 1 5}
- {notation: ask 0 J}
- {notation: ask 1 8}
- {notation: ask 1 4}
- {notation: ask 0 K}
- {notation: ask 0 7}
- {notation: ask 0 9}
- {notation: ask 1 A}
- {notation: ask 0 Q}
- {notation: ask 0 9}
- {notation: ask 1 10}
- {notation: ask 0 A}
- {notation: ask 0 9}
- {notation: ask 0 6}
- {notation: ask 1 10}
