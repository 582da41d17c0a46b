version: 1
start:
  quartets:
    players:
    - hand: [hadean/4, ordovician/2, silurian/3, permian/2, cretaceous/3, paleogene/2, neogene/3]
      handSize: 7
    - hand: [archean/3, cambrian/3, carboniferous/2, permian/1, triassic/1, triassic/2, jurassic/1]
      handSize: 7
    toMove: 0
    deckSize: 46
    deck: [triassic/4, permian/4, hadean/2, cambrian/2, paleogene/4, proterozoic/2, archean/4, carboniferous/4,
      neogene/1, paleogene/1, devonian/4, cambrian/4, jurassic/2, devonian/2, cretaceous/4, proterozoic/3,
      cretaceous/1, permian/3, quaternary/3, archean/2, silurian/1, quaternary/4, devonian/3, jurassic/3,
      hadean/3, archean/1, ordovician/3, ordovician/4, devonian/1, proterozoic/4, neogene/4, jurassic/4,
      paleogene/3, cretaceous/2, hadean/1, silurian/2, proterozoic/1, neogene/2, quaternary/1, ordovician/1,
      carboniferous/1, cambrian/1, triassic/3, carboniferous/3, silurian/4, quaternary/2]
moves:
- {notation: ask 1 neogene/1}
- {notation: ask 0 triassic/3}
- {notation: ask 1 triassic/1}
- {notation: ask 1 hadean/3}
- {notation: ask 0 triassic/1}
- {notation: ask 0 triassic/4}
- {notation: ask 0 carboniferous/4}
- {notation: ask 1 ordovician/1}
- {notation: ask 0 cambrian/1}
- {notation: ask 1 paleogene/3}
- {notation: ask 0 carboniferous/1}
- {notation: ask 1 ordovician/3}
- {notation: ask 0 proterozoic/3}
- {notation: ask 1 archean/1}
- {notation: ask 0 archean/4}
- {notation: ask 0 paleogene/2}
- {notation: ask 0 carboniferous/1}
- {notation: ask 1 paleogene/2}
- {notation: ask 1 paleogene/1}
- {notation: ask 1 cretaceous/4}
- {notation: ask 0 jurassic/4}
- {notation: ask 1 ordovician/1}
- {notation: ask 0 carboniferous/3}
- {notation: ask 1 silurian/1}
- {notation: ask 0 permian/2}
- {notation: ask 0 carboniferous/3}
- {notation: ask 1 jurassic/3}
- {notation: ask 0 jurassic/2}
- {notation: ask 0 devonian/3}
- {notation: ask 1 devonian/1}
- {notation: ask 0 devonian/4}
- {notation: ask 0 proterozoic/1}
- {notation: ask 1 silurian/2}
- {notation: ask 0 proterozoic/4}
- {notation: ask 1 devonian/2}
- {notation: ask 1 devonian/4}
- {notation: ask 1 neogene/4}
- {notation: ask 0 quaternary/1}
- {notation: ask 1 quaternary/4}
- {notation: ask 1 quaternary/2}
