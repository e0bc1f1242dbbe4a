# yaml-language-server: $schema=scenario.schema.json
description: Captains lead squads of spears, bows and a banner through three rounds against a larger side.
settings:
  mode: captain
  combat: builtin
  definitions:
    company:
      capacity: 14
      roles:
        leader: { capacity: 1 }
        banner: { capacity: 1 }
        spear: { capacity: 8, troop: infantry }
        bow: { capacity: 4, troop: ranged }
      members: [{ role: leader }, { role: banner }, { role: spear, count: 8 }, { role: bow, count: 4 }]
      files: 5
      slots:
        - { where: front, preferredRoles: [spear] }
        - { where: rear, preferredRoles: [bow] }
        - { where: centre, preferredRoles: [banner] }
    outriders:
      capacity: 7
      troop: cavalry
      shapes: [wedge, line]
  captain:
    teamCap: 3
    aiCaptains: true
    definition: company
    botsPerSide: { attacker: 32, defender: 39 }
    rounds: 3
    deploymentSeconds: 3
    roundSeconds: 60
timeline:
  - request: { type: join, peer: rider, side: attacker, definition: outriders }
  - request: { type: start }
  - request: { type: chat, message: Three rounds. Keep your banners standing. }

  # An AI captain takes this squad over. Each later round has three companies a side.
  - second: 4
    request: { type: order, peer: rider, order: { type: charge } }
  - second: 15
    request: { type: leave, peer: rider }
end: { when: ended, seconds: 240 }
