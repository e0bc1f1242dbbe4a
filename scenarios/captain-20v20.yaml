# yaml-language-server: $schema=scenario.schema.json
description: Twenty captains a side, with 25 bots each, advance on each other.
settings:
  mode: captain
  captain: { teamCap: 20 }
map: { file: maps/heath.map }
timeline:
  - { count: 20, request: { type: join, peer: red-$n, side: attacker } }
  - { count: 20, request: { type: join, peer: blue-$n, side: defender } }
  - request: { type: start }
  - second: 1
    each: captain
    request: { type: order, peer: $peer, order: { type: advance } }
end: { when: settled, seconds: 120 }
