# yaml-language-server: $schema=scenario.schema.json
description: One squad takes each of the sixteen shapes, and then the company goes through every order.
timeline:
  - request: { type: join, peer: sergeant, side: blue }
  - request: { type: createSquad, id: foot, side: blue, at: { x: 0, y: 0 }, size: 24 }
  - request: { type: createSquad, id: bows, side: blue, at: { x: -30, y: 0 }, size: 12, troop: ranged }
  - request: { type: createSquad, id: horse, side: blue, at: { x: 35, y: 0 }, size: 8, troop: cavalry }
  - request:
      type: createSquad
      id: escort
      side: blue
      at: { x: 0, y: -40 }
      owner: sergeant
      members: [{ peer: sergeant }, {}, {}, {}, {}, {}]
  - request:
      { type: createSquad, id: dummies, side: red, at: { x: 0, y: 90 }, facing: { x: 0, y: -1 }, size: 10 }

  # The shapes, ending in line.
  - second: 1
    request: { type: command, squad: foot, order: { type: shape, shape: shieldWall } }
  - second: 8
    request: { type: command, squad: foot, order: { type: shape, shape: loose } }
  - second: 15
    request: { type: command, squad: foot, order: { type: shape, shape: circle } }
  - second: 22
    request: { type: command, squad: foot, order: { type: shape, shape: square } }
  - second: 29
    request: { type: command, squad: foot, order: { type: shape, shape: wedge } }
  - second: 36
    request: { type: command, squad: foot, order: { type: shape, shape: column } }
  - second: 43
    request: { type: command, squad: foot, order: { type: shape, shape: scatter } }
  - second: 50
    request: { type: command, squad: foot, order: { type: shape, shape: vee } }
  - second: 57
    request: { type: command, squad: foot, order: { type: shape, shape: echelonLeft } }
  - second: 64
    request: { type: command, squad: foot, order: { type: shape, shape: echelonRight } }
  - second: 71
    request: { type: command, squad: foot, order: { type: shape, shape: arc } }
  - second: 78
    request: { type: command, squad: foot, order: { type: shape, shape: diamond } }
  - second: 85
    request: { type: command, squad: foot, order: { type: shape, shape: hollowSquare } }
  - second: 92
    request: { type: command, squad: foot, order: { type: shape, shape: singleFile } }
  - second: 99
    request: { type: command, squad: foot, order: { type: shape, shape: asTheyStand } }
  - second: 106
    request: { type: command, squad: foot, order: { type: shape, shape: line } }

  # Facing, and a march round three sides of a square.
  - second: 114
    request: { type: command, squad: foot, order: { type: face, facing: { x: 1, y: 0 } } }
  - second: 118
    request: { type: command, squad: foot, order: { type: move, to: { x: 15, y: 0 }, files: 4 } }
  - request: { type: command, squad: foot, order: { type: move, to: { x: 15, y: 15 }, queue: true } }
  - request: { type: command, squad: foot, order: { type: move, to: { x: 0, y: 15 }, files: 8, queue: true } }
  - request: { type: command, squad: foot, order: { type: face, facing: enemy, queue: true } }

  # Meanwhile the riders dismount and mount again, and the escort follows its sergeant.
  - request: { type: command, squad: horse, order: { type: mount, mounted: false } }
  - request: { type: command, squad: horse, order: { type: move, to: { x: 35, y: 10 } } }
  - request: { type: order, peer: sergeant, order: { type: follow } }
  - request: { type: order, peer: sergeant, order: { type: steer, to: { x: -15, y: -15 } } }
  - second: 128
    request: { type: command, squad: horse, order: { type: mount, mounted: true } }
  - second: 135
    request: { type: order, peer: sergeant, order: { type: stop } }
  - request: { type: order, peer: sergeant, order: { type: steer, to: null } }
  - request: { type: order, peer: sergeant, order: { type: delegate, on: true } }
  - second: 137
    request: { type: order, peer: sergeant, order: { type: delegate, on: false } }
  - request: { type: order, peer: sergeant, order: { type: stop } }

  # Against the enemy, who stand for it.
  - second: 145
    request: { type: command, squad: bows, order: { type: fire, allowed: false } }
  - request: { type: command, squad: bows, order: { type: advance } }
  - request: { type: command, squad: foot, order: { type: advance } }
  - second: 170
    request: { type: command, squad: bows, order: { type: fire, allowed: true } }
  - request: { type: command, squad: foot, order: { type: fallBack } }
  - request: { type: command, squad: horse, order: { type: charge } }
  - second: 178
    request: { type: command, squad: foot, order: { type: retreat } }
  - second: 185
    request: { type: command, squad: horse, order: { type: stop } }
end: { when: settled, seconds: 240 }
