# Stored states name this deck, so its contents never change. A new deck needs a new name.
name: quartetnary@1
note: >-
  Ages and colours are from the International Commission on Stratigraphy's International
  Chronostratigraphic Chart (CC BY 4.0). The Hadean's four topics are those of the printed game;
  the other 56 card names are blindhand's own.
sets:
  - id: hadean
    name: Hadean
    colour: "#AE027E"
    from_mya: 4567
    to_mya: 4031
    cards:
      - name: The Moon forms
      - name: The magma ocean
      - name: The layered Earth
      - name: The first liquid water
  - id: archean
    name: Archean
    colour: "#F0047F"
    from_mya: 4031
    to_mya: 2500
    cards:
      - name: The oldest rocks
      - name: The first life
      - name: Stromatolite reefs
      - name: The first continents
  - id: proterozoic
    name: Proterozoic
    colour: "#F73563"
    from_mya: 2500
    to_mya: 538.8
    cards:
      - name: The Great Oxidation
      - name: Cells with a nucleus
      - name: Snowball Earth
      - name: Ediacaran life
  - id: cambrian
    name: Cambrian
    colour: "#7FA056"
    from_mya: 538.8
    to_mya: 486.85
    cards:
      - name: The Cambrian explosion
      - name: The first trilobites
      - name: The Burgess Shale
      - name: The first vertebrates
  - id: ordovician
    name: Ordovician
    colour: "#009270"
    from_mya: 486.85
    to_mya: 443.1
    cards:
      - name: Sea life diversifies
      - name: Giant nautiloids
      - name: The first land plants
      - name: The Hirnantian ice age
  - id: silurian
    name: Silurian
    colour: "#B3E1B6"
    from_mya: 443.1
    to_mya: 419.62
    cards:
      - name: Plants with veins
      - name: Sea scorpions
      - name: Fish with jaws
      - name: The Caledonian mountains
  - id: devonian
    name: Devonian
    colour: "#CB8C37"
    from_mya: 419.62
    to_mya: 358.86
    cards:
      - name: Armoured fish
      - name: The first forests
      - name: Four-legged animals
      - name: The reefs collapse
  - id: carboniferous
    name: Carboniferous
    colour: "#67A599"
    from_mya: 358.86
    to_mya: 298.9
    cards:
      - name: Coal swamps
      - name: Giant insects
      - name: The first reptiles
      - name: The rainforests collapse
  - id: permian
    name: Permian
    colour: "#F04028"
    from_mya: 298.9
    to_mya: 251.902
    cards:
      - name: Pangaea
      - name: Dimetrodon
      - name: The Siberian Traps
      - name: The Great Dying
  - id: triassic
    name: Triassic
    colour: "#812B92"
    from_mya: 251.902
    to_mya: 201.4
    cards:
      - name: The first dinosaurs
      - name: The Carnian rains
      - name: The first pterosaurs
      - name: Ancestors of mammals
  - id: jurassic
    name: Jurassic
    colour: "#34B2C9"
    from_mya: 201.4
    to_mya: 143.1
    cards:
      - name: The Atlantic opens
      - name: Giant sauropods
      - name: Seas of ammonites
      - name: Archaeopteryx
  - id: cretaceous
    name: Cretaceous
    colour: "#7FC64E"
    from_mya: 143.1
    to_mya: 66
    cards:
      - name: Flowering plants
      - name: Chalk seas
      - name: Tyrannosaurus
      - name: The Chicxulub impact
  - id: paleogene
    name: Paleogene
    colour: "#FD9A52"
    from_mya: 66
    to_mya: 23.04
    cards:
      - name: The thermal maximum
      - name: The first whales
      - name: India meets Asia
      - name: Antarctica freezes
  - id: neogene
    name: Neogene
    colour: "#FFE619"
    from_mya: 23.04
    to_mya: 2.58
    cards:
      - name: Grasslands spread
      - name: The Mediterranean dries
      - name: Walking upright
      - name: The Americas join
  - id: quaternary
    name: Quaternary
    colour: "#F9F97F"
    from_mya: 2.58
    to_mya: 0
    cards:
      - name: The ice ages
      - name: Woolly mammoths
      - name: Homo sapiens
      - name: The first farms
