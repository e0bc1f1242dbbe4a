# yaml-language-server: $schema=scenario.schema.json
description: Twenty captains a side, with 25 bots each, play the best of five rounds for three flags.
settings:
  mode: captain
  combat: builtin
  captain:
    teamCap: 20
    # AI captains hold every place until a person joins.
    aiCaptains: true
    troops: [infantry, infantry, infantry, cavalry, cavalry, infantry, infantry, ranged, ranged, horseArcher]
    rounds: 5
    deploymentSeconds: 10
    roundSeconds: 120
    grounds:
      attacker: { at: { x: 130, y: 80 }, facing: { x: 0, y: 1 } }
      defender: { at: { x: 130, y: 140 }, facing: { x: 0, y: -1 } }
    flags: [{ x: 80, y: 110 }, { x: 130, y: 110 }, { x: 180, y: 110 }]
    morale: { rate: 0.01, lastFlagSeconds: 60 }
map: { file: maps/heath.map }
timeline:
  - request: { type: start }
end: { when: ended, seconds: 700 }
