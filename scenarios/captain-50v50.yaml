# yaml-language-server: $schema=scenario.schema.json
description: Fifty captains a side, with 25 bots each, play the best of three rounds on an open plain.
settings:
  mode: captain
  combat: builtin
  captain:
    teamCap: 50
    aiCaptains: true
    troops: [infantry, infantry, infantry, cavalry, cavalry, infantry, infantry, ranged, ranged, horseArcher]
    rounds: 3
    deploymentSeconds: 10
    roundSeconds: 150
    flags: [{ x: -80, y: 0 }, { x: 0, y: 0 }, { x: 80, y: 0 }]
    morale: { rate: 0.01, lastFlagSeconds: 75 }
timeline:
  - request: { type: start }
end: { when: ended, seconds: 500 }
