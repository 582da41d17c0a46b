version: 1
seat: 1
decisions:
- view:
    quartets:
      players:
      - {handSize: 8}
      - hand: [archean/3, cambrian/3, carboniferous/2, permian/1, triassic/1, triassic/2, jurassic/1]
        handSize: 7
      toMove: 1
      deckSize: 45
      log:
      - ask: {seat: 0, target: 1, card: neogene/1, hit: false}
      - draw: {seat: 0}
  move:
    notation: ask 0 triassic/3
    label: Ask seat 0 for The first pterosaurs (Triassic)
    quartets: {target: 0, card: triassic/3}
- view:
    quartets:
      players:
      - {handSize: 10}
      - hand: [archean/3, cambrian/3, carboniferous/2, permian/1, permian/4, triassic/2, jurassic/1]
        handSize: 7
      toMove: 1
      deckSize: 43
      log:
      - ask: {seat: 0, target: 1, card: neogene/1, hit: false}
      - draw: {seat: 0}
      - ask: {seat: 1, target: 0, card: triassic/3, hit: false}
      - draw: {seat: 1}
      - ask: {seat: 0, target: 1, card: triassic/1, hit: true}
      - ask: {seat: 0, target: 1, card: hadean/3, hit: false}
      - draw: {seat: 0}
  move:
    notation: ask 0 triassic/1
    label: Ask seat 0 for The first dinosaurs (Triassic)
    quartets: {target: 0, card: triassic/1}
- view:
    quartets:
      players:
      - {handSize: 9}
      - hand: [archean/3, cambrian/3, carboniferous/2, permian/1, permian/4, triassic/1, triassic/2, jurassic/1]
        handSize: 8
      toMove: 1
      deckSize: 43
      log:
      - ask: {seat: 0, target: 1, card: neogene/1, hit: false}
      - draw: {seat: 0}
      - ask: {seat: 1, target: 0, card: triassic/3, hit: false}
      - draw: {seat: 1}
      - ask: {seat: 0, target: 1, card: triassic/1, hit: true}
      - ask: {seat: 0, target: 1, card: hadean/3, hit: false}
      - draw: {seat: 0}
      - ask: {seat: 1, target: 0, card: triassic/1, hit: true}
  move:
    notation: ask 0 triassic/4
    label: Ask seat 0 for Ancestors of mammals (Triassic)
    quartets: {target: 0, card: triassic/4}
