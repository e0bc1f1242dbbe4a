# yaml-language-server: $schema=scenario.schema.json
description: Two players are placed at the centre of a storming party, which then goes through the breach.
settings:
  mode: enlisted
  enlisted: { kind: siege }
map:
  cellSize: 4
  rows: |
    ....................
    ....................
    ....................
    ....................
    ....................
    ....................
    ....................
    ....................
    ....................
    ....................
    ....................
    ....................
    ....................
    ....................
    ....................
    ....................
    ....................
    ..#######..#######..
    ..#..............#..
    ..#..............#..
    ..#..............#..
    ..#..............#..
    ..#..............#..
    ..#..............#..
    ..#..............#..
timeline:
  - request: { type: join, peer: sapper, side: crown, tier: 3, at: { x: 8, y: 6 } }
  - request: { type: join, peer: commander, side: crown, tier: 8, retinue: 30, at: { x: 68, y: 8 } }

  # The storming party comes late, so the players wait for it.
  - count: 2
    shift: { x: 22, y: 0 }
    request:
      { type: createSquad, id: storm-$n, side: crown, at: { x: 29, y: 48 }, size: 36, files: 9, delay: 90 }
  - request: { type: createSquad, side: crown, at: { x: 40, y: 28 }, size: 20, formation: ranged, lord: true }
  - request:
      {
        type: createSquad,
        side: garrison,
        at: { x: 40, y: 96 },
        facing: { x: 0, y: -1 },
        size: 30,
        files: 15,
      }
  - request: { type: start }

  - second: 4
    request:
      {
        type: command,
        formation: "crown:0",
        order: { type: move, to: { x: 40, y: 86 }, facing: { x: 0, y: 1 } },
      }
  - second: 14
    request:
      { type: order, peer: commander, order: { type: move, to: { x: 40, y: 78 }, facing: { x: 0, y: 1 } } }
end: { when: settled, seconds: 120 }
