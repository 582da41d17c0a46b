# A referee's state in the middle of a turn, as version 1 wrote it.
booksOfTime:
  players:
  - pens: 1
    paper: 2
    files: 1
    points: 11
    board: [zheng-he-2, hooke-1, alhazen-1, blast-furnace-2, water-wheel-1]
    books:
    - colour: science
      pages: [al-khwarizmi-1, noether-2, science-i, science-ii]
      turned: 0
      track: 2
      objectives: laboratory
      objectivesDiscarded: 2
      leftText: Gain 1 pen, then draw 1 page
      rightText: Gain 2 pens, then take the Advance action
      objective: {text: 'At least 2 flask, 2 lens, 1 star and 1 scroll', points: 33, met: false, pagesMissing: 5}
    - colour: industry
      pages: [printing-press-2, industry-i, industry-ii]
      turned: 2
      track: 3
      objectives: engine-house
      objectivesDiscarded: 3
      leftText: Gain 1 paper
      rightText: Gain 1 pen
    - colour: trade
      pages: [trade-i, trade-ii]
      turned: 1
      track: 3
      objectives: caravan
      objectivesDiscarded: 1
      leftText: Gain 1 point
      rightText: Gain 1 file
      objective: {text: 'In this order: spice, coin, ship (other pages may lie between)', points: 16,
        met: false, pagesMissing: 3}
    handSize: 0
    score: {points: 11, objectives: 0, tracks: 0, leftovers: 0, total: 11}
  - pens: 2
    paper: 1
    files: 4
    points: 9
    board: ['', mendeleev-2, hooke-2, clockwork-1, silk-reel-2]
    books:
    - colour: science
      pages: [science-i, euclid-2, curie-1, science-ii]
      turned: 1
      track: 2
      objectives: observatory
      objectivesDiscarded: 1
      leftText: Gain 1 pen
      rightText: Gain 1 pen for each page in your Science book (at most 5 times)
      objective: {text: 'At least 1 lens, 2 star and 1 scroll', points: 19, met: false, pagesMissing: 3}
    - colour: industry
      pages: [industry-i, blast-furnace-1, industry-ii]
      turned: 2
      track: 3
      objectives: weaving-shed
      objectivesDiscarded: 2
      leftText: Gain 2 files
      rightText: Gain 1 pen
      objective: {text: 'At least 3 thread, 2 gear and 1 flame', points: 31, met: false, pagesMissing: 5}
    - colour: trade
      pages: [zheng-he-1, zanzibar-1, medici-bank-2, trade-i, trade-ii]
      turned: 0
      track: 1
      objectives: counting-house
      objectivesDiscarded: 1
      leftText: Gain 1 file, then advance 1 step for 1 paper less
      rightText: Gain 1 file, then draw 2 pages
      objective: {text: 'In this order: coin, ship, coin (other pages may lie between)', points: 17, met: false,
        pagesMissing: 1}
    handSize: 0
    score: {points: 9, objectives: 0, tracks: 0, leftovers: 1, total: 10}
  phase: play
  toMove: 0
  startSeat: 0
  offer: [porcelain-kiln-2, al-khwarizmi-2, jiaozi-1, printing-press-1]
  deckSize: 15
  deck: [hanse-2, clockwork-2, zanzibar-2, shen-kuo-1, silk-road-1, copernicus-2, shen-kuo-2, steam-engine-2,
    lavoisier-1, malacca-2, lydian-mint-1, spinning-jenny-2, silk-road-2, galileo-1, venice-2]
  deckTopFront: hanse-1
  discards: [alhazen-2, lavoisier-2, copernicus-1, euclid-1, galileo-2, curie-2, hypatia-1, hypatia-2,
    mendeleev-1, noether-1, steam-engine-1, silk-reel-1, water-wheel-2, spinning-jenny-1, porcelain-kiln-1,
    jacquard-loom-1, jacquard-loom-2, windmill-1, windmill-2, glassworks-1, glassworks-2, paper-mill-1,
    paper-mill-2, lydian-mint-2, mansa-musa-1, mansa-musa-2, hanse-1, malacca-1, medici-bank-1, phoenicians-1,
    phoenicians-2, jiaozi-2, venice-1, incense-route-1, incense-route-2]
  chronicle:
    turned: [alphabet, encyclopedia, cave-paintings, railway-age, angkor-wat, maya-calendar, moon-landing,
      code-of-hammurabi, magna-carta, roman-roads, olympic-games, viking-voyages]
    openFront: great-pyramid
    unturned: [great-pyramid, library-of-alexandria, telegraph]
    leftText: Draw 1 page
    rightText: Write 1 page for 1 pen and 1 paper less
  turn:
    actionTaken: true
    steps:
    - kind: activate
      book: science
      sides: [right]
    - {kind: draw, effect: science/cover, remaining: 1}
  componentsName: stand-in@1
  randomState: 0106a535dba95e35
  round: 13
  roundsLeft: 3
  bookmarkReached: true
  prompt: You may draw 1 page from the offer or the deck.
