version: 1
seat: 1
decisions:
- view:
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
      deckTopFront: jacquard-loom-1
      chronicle: {openFront: first-harvest, leftText: Gain 1 pen and 1 paper, rightText: Draw 1 page}
      componentsName: stand-in@1
      round: 0
      roundsLeft: 15
      bookmarkReached: false
      prompt: Choose a page to write for free.
  move:
    notation: start lavoisier-1
    label: Write Antoine Lavoisier (Science, flask), page 1 of the hand, for free
    booksOfTime: {kind: start, page: lavoisier-1}
- view:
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
        chosen: [lavoisier-1]
        handSize: 6
        score: {points: 10, objectives: 0, tracks: 0, leftovers: 0, total: 10}
      phase: setup
      toMove: 1
      startSeat: 1
      deckSize: 60
      deckTopFront: jacquard-loom-1
      chronicle: {openFront: first-harvest, leftText: Gain 1 pen and 1 paper, rightText: Draw 1 page}
      componentsName: stand-in@1
      round: 0
      roundsLeft: 15
      bookmarkReached: false
      prompt: Keep a page for slot 1.
  move:
    notation: keep al-khwarizmi-1
    label: Keep Al-Khwarizmi (Science, scroll), page 4 of the hand, in slot 1
    booksOfTime: {kind: keep, page: al-khwarizmi-1}
- view:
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
        chosen: [lavoisier-1, al-khwarizmi-1]
        handSize: 6
        score: {points: 10, objectives: 0, tracks: 0, leftovers: 0, total: 10}
      phase: setup
      toMove: 1
      startSeat: 1
      deckSize: 60
      deckTopFront: jacquard-loom-1
      chronicle: {openFront: first-harvest, leftText: Gain 1 pen and 1 paper, rightText: Draw 1 page}
      componentsName: stand-in@1
      round: 0
      roundsLeft: 15
      bookmarkReached: false
      prompt: Keep a page for slot 2.
  move:
    notation: keep steam-engine-2
    label: Keep The Steam Engine (Industry, flame), page 5 of the hand, in slot 2
    booksOfTime: {kind: keep, page: steam-engine-2}
