# yaml-language-server: $schema=scenario.schema.json
description: Players spawn on two ships and stay there, until the commander crosses the gangway.
settings:
  mode: enlisted
  enlisted: { kind: naval }
map:
  cellSize: 2
  rows: |
    ###################
    ####.#########.####
    ###...#######...###
    ##.....#####.....##
    #.......###.......#
    #.......###.......#
    #.......###.......#
    #.......###.......#
    #.......###.......#
    #.................#
    #.................#
    #.......###.......#
    #.......###.......#
    #.......###.......#
    #.......###.......#
    #.......###.......#
    ##.....#####.....##
    ###...#######...###
    ####.#########.####
    ###################
timeline:
  - request:
      { type: createSquad, id: marines, side: crown, at: { x: 9, y: 27 }, size: 24, files: 6, lord: true }
  - request: { type: join, peer: deckhand, side: crown, tier: 2, at: { x: 9, y: 8 } }
  - request:
      type: join
      peer: commander
      side: crown
      tier: 7
      retinue: 12
      companions: [{ id: navigator, stayBack: true }]
      at: { x: 29, y: 22 }
  - request: { type: start }

  - second: 3
    request: { type: order, peer: commander, order: { type: move, to: { x: 9, y: 14 }, files: 5 } }
end: { when: settled, seconds: 60 }
