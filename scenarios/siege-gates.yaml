# yaml-language-server: $schema=scenario.schema.json
description: An army queues through a castle's two gates. One shuts in its face, and the garrison, which has made peace, marches out of the other.
map: { file: maps/castle.map }
timeline:
  - request: { type: setRelation, a: besiegers, b: castle, relation: ally }
  - count: 5
    shift: { x: 0, y: 16 }
    request:
      {
        type: createSquad,
        id: foot-$n,
        side: besiegers,
        at: { x: 34, y: 18 },
        facing: { x: 1, y: 0 },
        size: 24,
        files: 8,
      }
  - count: 2
    shift: { x: 0, y: 30 }
    request:
      {
        type: createSquad,
        id: horse-$n,
        side: besiegers,
        formation: cavalry,
        at: { x: 15, y: 35 },
        facing: { x: 1, y: 0 },
        size: 12,
      }
  - request:
      {
        type: createSquad,
        id: garrison,
        side: castle,
        at: { x: 105, y: 66 },
        facing: { x: -1, y: 0 },
        size: 30,
      }

  - second: 1
    count: 5
    shift: { x: 0, y: 13 }
    request:
      { type: command, squad: foot-$n, order: { type: move, to: { x: 110, y: 24 }, facing: { x: 1, y: 0 } } }
  - count: 2
    shift: { x: 0, y: 24 }
    request:
      {
        type: command,
        squad: horse-$n,
        order: { type: move, to: { x: 95, y: 38 }, facing: { x: 1, y: 0 }, speed: 4 },
      }

  # Those who were making for the north gate find another way.
  - second: 9
    request: { type: addObstacle, id: north-gate, min: { x: 80, y: 33 }, max: { x: 83, y: 37 } }
  - second: 12
    request: { type: command, squad: garrison, order: { type: move, to: { x: 40, y: 66 } } }
  - second: 40
    request: { type: removeObstacle, obstacle: north-gate }
end: { when: settled, seconds: 180 }
