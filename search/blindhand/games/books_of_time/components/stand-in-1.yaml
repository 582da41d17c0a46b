# The format is described in docs/reference/components.md. A shipped set never changes under its name.
name: stand-in@1
version: 1
note: >-
  An original set made for blindhand. It is not the publisher's card list, and a game played with
  it will differ from one played with the printed cards.
slots:
  - {pens: 3, paper: 2}
  - {pens: 2, paper: 2}
  - {pens: 1, paper: 2}
  - {pens: 2, paper: 1}
  - {pens: 1, paper: 1}
books:
  - colour: science
    symbols: [lens, flask, star, scroll]
    cover: {pens: 1, draw: 1}
    back_cover: {points: 3}
    starting_pages:
      - id: science-i
        name: First Questions
        front: {pens: 2}
        back: {pens: 1}
      - id: science-ii
        name: First Answers
        front: {paper: 1}
        back: {pens: 1}
    pages:
      - id: alhazen-1
        name: Ibn al-Haytham
        symbol: lens
        bonus: {pens: 2}
        front: {paper: 1, draw: 2}
        back: {pens: 2}
      - id: alhazen-2
        name: Ibn al-Haytham
        symbol: lens
        bonus: {pens: 2}
        front: {paper: 1, draw: 2}
        back: {draw: 1}
      - id: lavoisier-1
        name: Antoine Lavoisier
        symbol: flask
        bonus: {files: 1}
        front: {pay: {paper: 1}, pens: 4, files: 1}
        back: {advance: {discount: {paper: 1}}}
      - id: lavoisier-2
        name: Antoine Lavoisier
        symbol: flask
        bonus: {files: 1}
        front: {pay: {paper: 1}, pens: 4, files: 1}
        back: {files: 2}
      - id: copernicus-1
        name: Nicolaus Copernicus
        symbol: star
        bonus: {points: 2}
        front: {advance: {free: true}}
        back: {points: 1, per: {steps: science, every: 2}}
      - id: copernicus-2
        name: Nicolaus Copernicus
        symbol: star
        bonus: {points: 2}
        front: {advance: {free: true}}
        back: {draw: 1}
      - id: euclid-1
        name: Euclid
        symbol: scroll
        bonus: {draw: 1}
        front: {pens: 1, per: {pages: science, at_most: 5}}
        back: {draw: 1}
      - id: euclid-2
        name: Euclid
        symbol: scroll
        bonus: {draw: 1}
        front: {pens: 1, per: {pages: science, at_most: 5}}
        back: {files: 2}
      - id: galileo-1
        name: Galileo Galilei
        symbol: lens
        bonus: {pens: 1}
        front: {points: 1, per: {different_symbols: science}}
        back: {files: 2}
      - id: galileo-2
        name: Galileo Galilei
        symbol: lens
        bonus: {pens: 1}
        front: {points: 1, per: {different_symbols: science}}
        back: {pens: 1, points: 1}
      - id: curie-1
        name: Marie Curie
        symbol: flask
        bonus: {pens: 1}
        front: {pay: {discard: [any]}, files: 3, points: 1}
        back: {pens: 2}
      - id: curie-2
        name: Marie Curie
        symbol: flask
        bonus: {pens: 1}
        front: {pay: {discard: [any]}, files: 3, points: 1}
        back: {draw: 1}
      - id: hypatia-1
        name: Hypatia
        symbol: star
        bonus: {paper: 1}
        front: {draw: 1, write: {discount: {pens: 1, paper: 1}}}
        back: {advance: {discount: {paper: 1}}}
      - id: hypatia-2
        name: Hypatia
        symbol: star
        bonus: {paper: 1}
        front: {draw: 1, write: {discount: {pens: 1, paper: 1}}}
        back: {files: 2}
      - id: al-khwarizmi-1
        name: Al-Khwarizmi
        symbol: scroll
        bonus: {points: 2}
        front: {pens: 2, action: [advance]}
        back: {points: 1, per: {steps: science, every: 2}}
      - id: al-khwarizmi-2
        name: Al-Khwarizmi
        symbol: scroll
        bonus: {points: 2}
        front: {pens: 2, action: [advance]}
        back: {draw: 1}
      - id: hooke-1
        name: Robert Hooke
        symbol: lens
        bonus: {draw: 1}
        front: {pens: 3, paper: 1}
        back: {pens: 1, points: 1}
      - id: hooke-2
        name: Robert Hooke
        symbol: lens
        bonus: {draw: 1}
        front: {pens: 3, paper: 1}
        back: {points: 1, per: {steps: science, every: 2}}
      - id: mendeleev-1
        name: Dmitri Mendeleev
        symbol: flask
        bonus: {pens: 1}
        front: {needs: {board: [science, industry, trade]}, files: 3, points: 3}
        back: {files: 2}
      - id: mendeleev-2
        name: Dmitri Mendeleev
        symbol: flask
        bonus: {pens: 1}
        front: {needs: {board: [science, industry, trade]}, files: 3, points: 3}
        back: {pens: 1, points: 1}
      - id: shen-kuo-1
        name: Shen Kuo
        symbol: star
        bonus: {pens: 1, paper: 1}
        front: {advance: {times: 2, discount: {pens: 1}}}
        back: {pens: 2}
      - id: shen-kuo-2
        name: Shen Kuo
        symbol: star
        bonus: {pens: 1, paper: 1}
        front: {advance: {times: 2, discount: {pens: 1}}}
        back: {draw: 1}
      - id: noether-1
        name: Emmy Noether
        symbol: scroll
        bonus: {files: 1}
        front: {one_of: [{pens: 4}, {points: 3}]}
        back: {advance: {discount: {paper: 1}}}
      - id: noether-2
        name: Emmy Noether
        symbol: scroll
        bonus: {files: 1}
        front: {one_of: [{pens: 4}, {points: 3}]}
        back: {files: 2}
    track:
      - {price: {pens: 2}, benefit: {paper: 1}}
      - {price: {pens: 1, paper: 1}, benefit: {draw: 1}}
      - {price: {pens: 2, paper: 1}, benefit: {points: 2}}
      - {price: {pens: 3, paper: 1}, benefit: {points: 1, draw: 1}}
      - {price: {pens: 3, paper: 2}, benefit: {write: {colour: science, free: true}}}
      - {price: {pens: 4, paper: 2}, benefit: {points: 3}}
      - {price: {pens: 6, paper: 3}, benefit: {points: 4}}
    above_track: {points: 5}
    objectives:
      - id: observatory
        name: Observatory
        benefits:
          - {pens: 2}
          - {draw: 1}
        tiles:
          - {points: 7, symbols: [lens, star]}
          - {points: 19, symbols: [lens, star, star, scroll]}
          - {points: 31, symbols: [lens, lens, star, star, star, scroll, flask]}
      - id: laboratory
        name: Laboratory
        benefits:
          - {files: 1, points: 1}
          - {draw: 1}
        tiles:
          - {points: 7, symbols: [flask, lens]}
          - {points: 19, symbols: [flask, flask, lens, star]}
          - {points: 31, symbols: [flask, flask, flask, lens, lens, star, scroll]}
      - id: library
        name: Library
        benefits:
          - {paper: 2}
          - {draw: 1}
        tiles:
          - {points: 7, symbols: [scroll, flask]}
          - {points: 20, symbols: [scroll, scroll, flask, flask]}
          - {points: 32, symbols: [scroll, scroll, scroll, flask, flask, star, lens]}
      - id: academy
        name: Academy
        benefits:
          - {pens: 1, paper: 1}
          - {points: 2}
        tiles:
          - {points: 5, different: 2}
          - {points: 16, different: 4}
          - {points: 27, groups: [2, 2, 2, 1]}

  - colour: industry
    symbols: [gear, flame, thread]
    cover: {paper: 1, write: {discount: {pens: 1}}}
    back_cover: {files: 2}
    starting_pages:
      - id: industry-i
        name: First Tools
        front: {paper: 2}
        back: {paper: 1}
      - id: industry-ii
        name: First Workshop
        front: {pens: 1}
        back: {paper: 1}
    pages:
      - id: printing-press-1
        name: The Printing Press
        symbol: gear
        bonus: {paper: 2}
        front: {write: {free: true}}
        back: {paper: 2}
      - id: printing-press-2
        name: The Printing Press
        symbol: gear
        bonus: {paper: 2}
        front: {write: {free: true}}
        back: {write: {discount: {pens: 1}}}
      - id: steam-engine-1
        name: The Steam Engine
        symbol: flame
        bonus: {files: 1}
        front: {paper: 1, per: {pages: industry, at_most: 5}}
        back: {draw: 1}
      - id: steam-engine-2
        name: The Steam Engine
        symbol: flame
        bonus: {files: 1}
        front: {paper: 1, per: {pages: industry, at_most: 5}}
        back: {files: 2}
      - id: silk-reel-1
        name: The Silk Reel
        symbol: thread
        bonus: {points: 1}
        front: {pens: 1, paper: 3}
        back: {points: 1, per: {steps: industry, every: 2}}
      - id: silk-reel-2
        name: The Silk Reel
        symbol: thread
        bonus: {points: 1}
        front: {pens: 1, paper: 3}
        back: {write: {discount: {pens: 1}}}
      - id: water-wheel-1
        name: The Water Wheel
        symbol: gear
        bonus: {pens: 1}
        front: {paper: 2, advance: {discount: {paper: 1}}}
        back: {write: {discount: {pens: 1}}}
      - id: water-wheel-2
        name: The Water Wheel
        symbol: gear
        bonus: {pens: 1}
        front: {paper: 2, advance: {discount: {paper: 1}}}
        back: {files: 2}
      - id: blast-furnace-1
        name: The Blast Furnace
        symbol: flame
        bonus: {paper: 1}
        front: {pay: {pens: 1}, files: 4}
        back: {files: 2}
      - id: blast-furnace-2
        name: The Blast Furnace
        symbol: flame
        bonus: {paper: 1}
        front: {pay: {pens: 1}, files: 4}
        back: {paper: 1, points: 1}
      - id: spinning-jenny-1
        name: The Spinning Jenny
        symbol: thread
        bonus: {draw: 1}
        front: {write: {times: 2, discount: {paper: 1}}}
        back: {paper: 2}
      - id: spinning-jenny-2
        name: The Spinning Jenny
        symbol: thread
        bonus: {draw: 1}
        front: {write: {times: 2, discount: {paper: 1}}}
        back: {write: {discount: {pens: 1}}}
      - id: clockwork-1
        name: Clockwork
        symbol: gear
        bonus: {paper: 1}
        front: {points: 2, per: {pages: industry, symbol: gear, at_most: 3}}
        back: {draw: 1}
      - id: clockwork-2
        name: Clockwork
        symbol: gear
        bonus: {paper: 1}
        front: {points: 2, per: {pages: industry, symbol: gear, at_most: 3}}
        back: {files: 2}
      - id: porcelain-kiln-1
        name: The Porcelain Kiln
        symbol: flame
        bonus: {points: 2}
        front: {pay: {paper: 2}, points: 5}
        back: {points: 1, per: {steps: industry, every: 2}}
      - id: porcelain-kiln-2
        name: The Porcelain Kiln
        symbol: flame
        bonus: {points: 2}
        front: {pay: {paper: 2}, points: 5}
        back: {write: {discount: {pens: 1}}}
      - id: jacquard-loom-1
        name: The Jacquard Loom
        symbol: thread
        bonus: {pens: 1, paper: 1}
        front: {pens: 2, draw: 1}
        back: {paper: 1, points: 1}
      - id: jacquard-loom-2
        name: The Jacquard Loom
        symbol: thread
        bonus: {pens: 1, paper: 1}
        front: {pens: 2, draw: 1}
        back: {points: 1, per: {steps: industry, every: 2}}
      - id: windmill-1
        name: The Windmill
        symbol: gear
        bonus: {draw: 1}
        front: {paper: 2, advance: {discount: {pens: 1, paper: 1}}}
        back: {files: 2}
      - id: windmill-2
        name: The Windmill
        symbol: gear
        bonus: {draw: 1}
        front: {paper: 2, advance: {discount: {pens: 1, paper: 1}}}
        back: {paper: 1, points: 1}
      - id: glassworks-1
        name: The Glassworks
        symbol: flame
        bonus: {files: 1}
        front: {pay: {discard: [any]}, pens: 3, paper: 3}
        back: {paper: 2}
      - id: glassworks-2
        name: The Glassworks
        symbol: flame
        bonus: {files: 1}
        front: {pay: {discard: [any]}, pens: 3, paper: 3}
        back: {write: {discount: {pens: 1}}}
      - id: paper-mill-1
        name: The Paper Mill
        symbol: thread
        bonus: {paper: 1}
        front: {paper: 2, action: [write]}
        back: {draw: 1}
      - id: paper-mill-2
        name: The Paper Mill
        symbol: thread
        bonus: {paper: 1}
        front: {paper: 2, action: [write]}
        back: {files: 2}
    track:
      - {price: {paper: 2}, benefit: {pens: 1}}
      - {price: {pens: 1, paper: 1}, benefit: {files: 1}}
      - {price: {pens: 1, paper: 2}, benefit: {draw: 1}}
      - {price: {pens: 1, paper: 3}, benefit: {points: 3}}
      - {price: {pens: 2, paper: 3}, benefit: {write: {colour: industry, free: true}}}
      - {price: {pens: 2, paper: 4}, benefit: {points: 3}}
      - {price: {pens: 3, paper: 6}, benefit: {points: 3}}
    above_track: {points: 5}
    objectives:
      - id: foundry
        name: Foundry
        benefits:
          - {paper: 2}
          - {write: {discount: {pens: 1}}}
        tiles:
          - {points: 6, groups: [2]}
          - {points: 17, groups: [3, 1]}
          - {points: 29, groups: [5, 2]}
      - id: factory
        name: Factory
        benefits:
          - {files: 1, points: 1}
          - {draw: 1}
        tiles:
          - {points: 6, groups: [2]}
          - {points: 17, groups: [2, 2]}
          - {points: 28, groups: [3, 2, 2]}
      - id: engine-house
        name: Engine House
        benefits:
          - {pens: 2}
          - {draw: 1}
        tiles:
          - {points: 6, symbols: [gear, flame]}
          - {points: 18, symbols: [gear, gear, flame, flame]}
          - {points: 30, symbols: [gear, gear, gear, flame, flame, flame, thread]}
      - id: weaving-shed
        name: Weaving Shed
        benefits:
          - {pens: 1, paper: 1}
          - {write: {discount: {pens: 1}}}
        tiles:
          - {points: 6, symbols: [thread, gear]}
          - {points: 17, symbols: [thread, thread, gear, flame]}
          - {points: 30, symbols: [thread, thread, thread, thread, gear, gear, flame]}

  - colour: trade
    symbols: [coin, ship, spice]
    cover: {files: 1, advance: {discount: {paper: 1}}}
    back_cover: {points: 3}
    starting_pages:
      - id: trade-i
        name: First Barter
        front: {pens: 1, paper: 1}
        back: {points: 1}
      - id: trade-ii
        name: First Market
        front: {files: 1}
        back: {points: 1}
    pages:
      - id: lydian-mint-1
        name: The Lydian Mint
        symbol: coin
        bonus: {points: 2}
        front: {pay: {pens: 1, paper: 1}, points: 5}
        back: {points: 2}
      - id: lydian-mint-2
        name: The Lydian Mint
        symbol: coin
        bonus: {points: 2}
        front: {pay: {pens: 1, paper: 1}, points: 5}
        back: {paper: 2}
      - id: zheng-he-1
        name: Zheng He
        symbol: ship
        bonus: {draw: 1}
        front: {files: 1, draw: 2}
        back: {draw: 1}
      - id: zheng-he-2
        name: Zheng He
        symbol: ship
        bonus: {draw: 1}
        front: {files: 1, draw: 2}
        back: {pay: {points: 1}, files: 2}
      - id: silk-road-1
        name: The Silk Road
        symbol: spice
        bonus: {pens: 1, paper: 1}
        front: {points: 1, per: {pages: trade, every: 2}}
        back: {points: 1, per: {steps: trade, every: 2}}
      - id: silk-road-2
        name: The Silk Road
        symbol: spice
        bonus: {pens: 1, paper: 1}
        front: {points: 1, per: {pages: trade, every: 2}}
        back: {paper: 2}
      - id: mansa-musa-1
        name: Mansa Musa
        symbol: coin
        bonus: {files: 1}
        front: {pay: {points: 2}, files: 4}
        back: {paper: 2}
      - id: mansa-musa-2
        name: Mansa Musa
        symbol: coin
        bonus: {files: 1}
        front: {pay: {points: 2}, files: 4}
        back: {pay: {points: 1}, files: 2}
      - id: hanse-1
        name: The Hanseatic League
        symbol: ship
        bonus: {paper: 2}
        front: {advance: {free: true}}
        back: {pay: {points: 1}, files: 2}
      - id: hanse-2
        name: The Hanseatic League
        symbol: ship
        bonus: {paper: 2}
        front: {advance: {free: true}}
        back: {files: 1, points: 1}
      - id: malacca-1
        name: The Port of Malacca
        symbol: spice
        bonus: {pens: 2}
        front: {pay: {discard: [any]}, pens: 1, paper: 1, points: 3}
        back: {points: 2}
      - id: malacca-2
        name: The Port of Malacca
        symbol: spice
        bonus: {pens: 2}
        front: {pay: {discard: [any]}, pens: 1, paper: 1, points: 3}
        back: {paper: 2}
      - id: medici-bank-1
        name: The Medici Bank
        symbol: coin
        bonus: {files: 1}
        front: {points: 1, per: {steps: any, every: 3}}
        back: {draw: 1}
      - id: medici-bank-2
        name: The Medici Bank
        symbol: coin
        bonus: {files: 1}
        front: {points: 1, per: {steps: any, every: 3}}
        back: {pay: {points: 1}, files: 2}
      - id: phoenicians-1
        name: The Phoenicians
        symbol: ship
        bonus: {files: 1, points: 1}
        front: {pens: 2, paper: 2}
        back: {points: 1, per: {steps: trade, every: 2}}
      - id: phoenicians-2
        name: The Phoenicians
        symbol: ship
        bonus: {files: 1, points: 1}
        front: {pens: 2, paper: 2}
        back: {paper: 2}
      - id: zanzibar-1
        name: Zanzibar
        symbol: spice
        bonus: {points: 2}
        front: {draw: 1, write: {discount: {pens: 1}}}
        back: {files: 1, points: 1}
      - id: zanzibar-2
        name: Zanzibar
        symbol: spice
        bonus: {points: 2}
        front: {draw: 1, write: {discount: {pens: 1}}}
        back: {points: 1, per: {steps: trade, every: 2}}
      - id: jiaozi-1
        name: Song Paper Money
        symbol: coin
        bonus: {paper: 1}
        front: {one_of: [{paper: 4}, {points: 3}]}
        back: {pay: {points: 1}, files: 2}
      - id: jiaozi-2
        name: Song Paper Money
        symbol: coin
        bonus: {paper: 1}
        front: {one_of: [{paper: 4}, {points: 3}]}
        back: {files: 1, points: 1}
      - id: venice-1
        name: Venice
        symbol: ship
        bonus: {pens: 1, points: 1}
        front: {files: 1, action: [write, draw]}
        back: {points: 2}
      - id: venice-2
        name: Venice
        symbol: ship
        bonus: {pens: 1, points: 1}
        front: {files: 1, action: [write, draw]}
        back: {paper: 2}
      - id: incense-route-1
        name: The Incense Route
        symbol: spice
        bonus: {draw: 1}
        front: {needs: {count: {different_symbols: trade}, at_least: 2}, files: 2, points: 2}
        back: {draw: 1}
      - id: incense-route-2
        name: The Incense Route
        symbol: spice
        bonus: {draw: 1}
        front: {needs: {count: {different_symbols: trade}, at_least: 2}, files: 2, points: 2}
        back: {pay: {points: 1}, files: 2}
    track:
      - {price: {pens: 1, paper: 1}, benefit: {points: 1}}
      - {price: {paper: 2}, benefit: {files: 1}}
      - {price: {pens: 2, paper: 1}, benefit: {draw: 1}}
      - {price: {pens: 2, paper: 2}, benefit: {points: 3}}
      - {price: {pens: 2, paper: 2}, benefit: {write: {colour: trade, free: true}}}
      - {price: {pens: 3, paper: 3}, benefit: {points: 3}}
      - {price: {pens: 5, paper: 4}, benefit: {points: 3}}
    above_track: {points: 5}
    objectives:
      - id: caravan
        name: Caravan
        benefits:
          - {pens: 2}
          - {draw: 1}
        tiles:
          - {points: 8, sequence: [spice, coin], gaps: true}
          - {points: 16, sequence: [spice, coin, ship], gaps: true}
          - {points: 32, sequence: [spice, coin, ship, coin, spice, ship], gaps: true}
      - id: harbour
        name: Harbour
        benefits:
          - {paper: 2}
          - {draw: 1}
        tiles:
          - {points: 8, sequence: [ship, spice], gaps: true}
          - {points: 17, sequence: [coin, ship, spice], gaps: true}
          - {points: 32, sequence: [ship, coin, ship, spice, coin, spice], gaps: true}
      - id: counting-house
        name: Counting House
        benefits:
          - {files: 1, points: 1}
          - {write: {discount: {pens: 1}}}
        tiles:
          - {points: 7, sequence: [coin, coin], gaps: true}
          - {points: 17, sequence: [coin, ship, coin], gaps: true}
          - {points: 33, sequence: [coin, coin, ship, coin, spice, ship], gaps: true}
      - id: bazaar
        name: Bazaar
        benefits:
          - {pens: 1, paper: 1}
          - {draw: 1}
        tiles:
          - {points: 8, sequence: [ship, spice]}
          - {points: 16, sequence: [ship, spice, spice]}
          - {points: 27, sequence: [ship, spice, spice, coin, coin]}

chronicle:
  cover: {pens: 1, paper: 1}
  back_cover: {points: 2}
  leaves:
    - id: cave-paintings
      name: Cave Paintings
      front: {pens: 2}
      back: {paper: 2}
    - id: first-harvest
      name: The First Harvest
      front: {draw: 1}
      back: {write: {discount: {pens: 1}}}
    - id: cuneiform
      name: Cuneiform
      front: {pens: 2}
      back: {pens: 1, paper: 1}
    - id: great-pyramid
      name: The Great Pyramid
      front: {write: {discount: {pens: 1, paper: 1}}}
      back: {points: 2}
    - id: code-of-hammurabi
      name: The Code of Hammurabi
      front: {files: 1, points: 1}
      back: {advance: {discount: {paper: 1}}}
    - id: alphabet
      name: The Alphabet
      front: {draw: 1}
      back: {paper: 2}
    - id: olympic-games
      name: The Olympic Games
      front: {advance: {discount: {pens: 1, paper: 1}}}
      back: {pens: 1, paper: 1}
    - id: library-of-alexandria
      name: The Library of Alexandria
      front: {pay: {points: 1}, draw: 2}
      back: {write: {discount: {pens: 1}}}
    - id: great-wall
      name: The Great Wall
      front: {pens: 2}
      back: {pay: {points: 2}, write: {free: true}}
    - id: roman-roads
      name: Roman Roads
      front: {pens: 1, points: 1}
      back: {advance: {discount: {paper: 1}}}
    - id: maya-calendar
      name: The Maya Calendar
      front: {action: [close]}
      back: {paper: 2}
    - id: house-of-wisdom
      name: The House of Wisdom
      front: {pens: 1, draw: 1}
      back: {pens: 1, paper: 1}
    - id: viking-voyages
      name: Viking Voyages
      front: {pay: {discard: [any]}, files: 3}
      back: {paper: 1, draw: 1}
    - id: angkor-wat
      name: Angkor Wat
      front: {write: {discount: {pens: 1, paper: 1}}}
      back: {paper: 2}
    - id: magna-carta
      name: Magna Carta
      front: {pens: 2}
      back: {pay: {paper: 1}, points: 3}
    - id: timbuktu
      name: Timbuktu
      front: {needs: {board: [science, industry, trade]}, files: 2, points: 2}
      back: {write: {discount: {pens: 1}}}
    - id: machu-picchu
      name: Machu Picchu
      front: {files: 1, points: 1}
      back: {advance: {discount: {paper: 1}}}
    - id: renaissance
      name: The Renaissance
      front: {pens: 2}
      back: {paper: 2}
    - id: around-the-world
      name: Around the World
      front: {draw: 1}
      back: {points: 1, per: {board: any}}
    - id: encyclopedia
      name: The Encyclopedia
      front: {pay: {discard: [any]}, write: {free: true}}
      back: {pens: 1, paper: 1}
    - id: railway-age
      name: The Railway Age
      front: {advance: {discount: {pens: 1, paper: 1}}}
      back: {paper: 1, points: 1}
    - id: telegraph
      name: The Telegraph
      front: {pay: {pens: 1}, points: 3}
      back: {paper: 1, draw: 1}
    - id: moon-landing
      name: The Moon Landing
      front: {pay: {points: 2}, advance: {free: true}}
      back: {files: 2}
