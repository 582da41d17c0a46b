version: 1
start:
  booksOfTime:
    players:
    - pens: 2
      paper: 2
      files: 0
      points: 10
      board: ['', '', '', '', '']
      books:
      - colour: science
        pages: [science-i, science-ii]
        turned: 0
        track: 0
        objectives: academy
        objectivesDiscarded: 0
        leftText: Gain 1 pen, then draw 1 page
        rightText: Gain 2 pens
        objective: {text: 2 different symbols, points: 5, met: false, pagesMissing: 2}
      - colour: industry
        pages: [industry-i, industry-ii]
        turned: 0
        track: 0
        objectives: engine-house
        objectivesDiscarded: 0
        leftText: Gain 1 paper, then write 1 page for 1 pen less
        rightText: Gain 2 paper
        objective: {text: At least 1 gear and 1 flame, points: 6, met: false, pagesMissing: 2}
      - colour: trade
        pages: [trade-i, trade-ii]
        turned: 0
        track: 0
        objectives: harbour
        objectivesDiscarded: 0
        leftText: Gain 1 file, then advance 1 step for 1 paper less
        rightText: Gain 1 pen and 1 paper
        objective: {text: 'In this order: ship, spice (other pages may lie between)', points: 8, met: false,
          pagesMissing: 2}
      hand: [euclid-2, silk-reel-1, spinning-jenny-1, malacca-2, zanzibar-2, jiaozi-1]
      handSize: 6
      score: {points: 10, objectives: 0, tracks: 0, leftovers: 0, total: 10}
    - pens: 2
      paper: 2
      files: 0
      points: 10
      board: ['', '', '', '', '']
      books:
      - colour: science
        pages: [science-i, science-ii]
        turned: 0
        track: 0
        objectives: library
        objectivesDiscarded: 0
        leftText: Gain 1 pen, then draw 1 page
        rightText: Gain 2 pens
        objective: {text: At least 1 scroll and 1 flask, points: 7, met: false, pagesMissing: 2}
      - colour: industry
        pages: [industry-i, industry-ii]
        turned: 0
        track: 0
        objectives: factory
        objectivesDiscarded: 0
        leftText: Gain 1 paper, then write 1 page for 1 pen less
        rightText: Gain 2 paper
        objective: {text: 2 of one symbol, points: 6, met: false, pagesMissing: 2}
      - colour: trade
        pages: [trade-i, trade-ii]
        turned: 0
        track: 0
        objectives: caravan
        objectivesDiscarded: 0
        leftText: Gain 1 file, then advance 1 step for 1 paper less
        rightText: Gain 1 pen and 1 paper
        objective: {text: 'In this order: spice, coin (other pages may lie between)', points: 8, met: false,
          pagesMissing: 2}
      hand: [lavoisier-1, galileo-2, hypatia-2, al-khwarizmi-1, steam-engine-2, lydian-mint-2]
      handSize: 6
      score: {points: 10, objectives: 0, tracks: 0, leftovers: 0, total: 10}
    phase: setup
    toMove: 1
    startSeat: 1
    deckSize: 60
    deck: [jacquard-loom-1, venice-2, water-wheel-2, zheng-he-1, windmill-1, blast-furnace-1, windmill-2,
      glassworks-2, silk-road-1, hanse-1, medici-bank-1, phoenicians-2, al-khwarizmi-2, zheng-he-2, clockwork-1,
      medici-bank-2, printing-press-2, euclid-1, shen-kuo-2, hanse-2, spinning-jenny-2, curie-1, curie-2,
      lydian-mint-1, copernicus-1, galileo-1, paper-mill-1, noether-2, mendeleev-1, lavoisier-2, steam-engine-1,
      paper-mill-2, alhazen-2, copernicus-2, hooke-2, noether-1, incense-route-1, mansa-musa-2, zanzibar-1,
      water-wheel-1, venice-1, porcelain-kiln-2, silk-road-2, alhazen-1, mansa-musa-1, glassworks-1, malacca-1,
      jacquard-loom-2, hooke-1, hypatia-1, porcelain-kiln-1, printing-press-1, clockwork-2, jiaozi-2,
      shen-kuo-1, mendeleev-2, blast-furnace-2, incense-route-2, phoenicians-1, silk-reel-2]
    deckTopFront: jacquard-loom-1
    chronicle:
      openFront: first-harvest
      unturned: [first-harvest, angkor-wat, cuneiform, around-the-world, alphabet, great-wall, maya-calendar,
        olympic-games, timbuktu, cave-paintings, magna-carta, viking-voyages, renaissance, railway-age,
        great-pyramid]
      leftText: Gain 1 pen and 1 paper
      rightText: Draw 1 page
    componentsName: stand-in@1
    randomState: f22bbbb3c3fdf0dc
    round: 0
    roundsLeft: 15
    bookmarkReached: false
    prompt: Choose a page to write for free.
moves:
- {notation: start lavoisier-1}
- {notation: keep al-khwarizmi-1}
- {notation: keep steam-engine-2}
- {notation: start spinning-jenny-1}
- {notation: keep euclid-2}
- {notation: keep malacca-2}
- {notation: draw-top}
- {notation: draw zheng-he-1}
- {notation: draw-top}
- {notation: chronicle right}
- {notation: draw water-wheel-2}
- {notation: refresh venice-2 glassworks-2 blast-furnace-1}
- {notation: draw hanse-1}
- {notation: draw medici-bank-1}
- {notation: chronicle left}
- {notation: chronicle right}
- {notation: write zheng-he-1}
- {notation: draw silk-road-1}
- {notation: activate industry right}
- {notation: activate industry left}
- {notation: done}
- {notation: write windmill-1}
- {notation: draw-top}
- {notation: write malacca-2}
- {notation: chronicle right}
- {notation: done}
- {notation: turn science trade}
- {notation: chronicle right}
- {notation: activate industry right}
- {notation: advance trade}
- {notation: activate industry left}
- {notation: write euclid-2}
- {notation: draw zheng-he-2}
- {notation: chronicle left}
- {notation: write windmill-2}
- {notation: draw al-khwarizmi-2}
- {notation: write steam-engine-2}
- {notation: write al-khwarizmi-1}
- {notation: chronicle right}
- {notation: draw-top}
