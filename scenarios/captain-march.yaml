# yaml-language-server: $schema=scenario.schema.json
description: Forty captains march 1,000 bots forward, change shape, and march back.
settings:
  mode: captain
  captain: { teamCap: 20 }
map: { file: maps/heath.map }
timeline:
  - { count: 20, request: { type: join, peer: red-$n, side: attacker } }
  - { count: 20, request: { type: join, peer: blue-$n, side: defender } }
  - request: { type: start }

  # Moves are relative to where each squad stands, so they suit any map.
  - second: 1
    each: captain
    relative: true
    request: { type: order, peer: $peer, order: { type: move, to: { x: 0, y: 20 } } }
  - second: 20
    each: captain
    side: attacker
    request: { type: order, peer: $peer, order: { type: shape, shape: wedge } }
  - each: captain
    side: defender
    request: { type: order, peer: $peer, order: { type: shape, shape: column } }
  - second: 25
    each: captain
    relative: true
    request: { type: order, peer: $peer, order: { type: move, to: { x: 0, y: -20 } } }
end: { when: settled, seconds: 120 }
