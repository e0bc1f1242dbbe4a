# yaml-language-server: $schema=scenario.schema.json
description: Two squads escort an envoy through an orchard and round a picket, and let him back between their files.
timeline:
  - request: { type: createSquad, id: party, side: blue, at: { x: 0, y: 10 }, members: [{ id: envoy }] }
  - request: { type: createSquad, id: guard, side: blue, at: { x: -12, y: 0 }, size: 18, files: 9 }
  - request: { type: createSquad, id: horse, side: blue, at: { x: 14, y: -6 }, size: 6, troop: cavalry }
  - request: { type: createSquad, id: picket, side: blue, at: { x: 2, y: 80 }, size: 20 }

  # The orchard.
  - request: { type: addObstacle, min: { x: -5, y: 30 }, max: { x: -4, y: 31 } }
  - request: { type: addObstacle, min: { x: 3, y: 32 }, max: { x: 4, y: 33 } }
  - request: { type: addObstacle, min: { x: -1, y: 40 }, max: { x: 0, y: 41 } }
  - request: { type: addObstacle, min: { x: 6, y: 42 }, max: { x: 7, y: 43 } }
  - request: { type: addObstacle, min: { x: -6, y: 48 }, max: { x: -5, y: 49 } }

  - second: 1
    request: { type: command, squad: guard, order: { type: follow, unit: envoy } }
  - request: { type: command, squad: horse, order: { type: follow, unit: envoy, distance: 12 } }
  - second: 6
    request: { type: command, squad: party, order: { type: move, to: { x: 0, y: 120 }, speed: 2.5 } }
  - second: 56
    request: { type: command, squad: party, order: { type: move, to: { x: 0, y: 95 }, speed: 2.5 } }
end: { when: settled, seconds: 120 }
