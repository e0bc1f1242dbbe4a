# yaml-language-server: $schema=scenario.schema.json
description: An archer on duty and a commander's mixed party march with the army, and then exchange ranks.
settings:
  mode: enlisted
  definitions:
    pikes:
      capacity: 25
      roles: { leader: { capacity: 1 }, drummer: { capacity: 1 }, pike: {} }
      members: [{ role: leader }, { role: drummer }, { role: pike, count: 22 }]
      slots: [{ where: rearCentre, preferredRoles: [drummer] }]
    household:
      roles:
        companion: { capacity: 2 }
        guard: { capacity: 6, troop: infantry }
        bow: { capacity: 3, troop: ranged }
      members: [{ role: guard, count: 6 }, { role: bow, count: 3 }]
      files: 4
      slots: [{ where: rear, preferredRoles: [bow] }]
timeline:
  - request: { type: createSquad, id: van, side: crown, at: { x: 0, y: 0 }, definition: pikes, lord: true }
  - request: { type: createSquad, id: archers, side: crown, at: { x: 0, y: -25 }, size: 16, troop: ranged }
  - request:
      type: join
      peer: bowman
      side: crown
      tier: 6
      duty: ranged
      definition: household
      companions: [{ id: fletcher, troop: ranged }]
  - request:
      {
        type: join,
        peer: knight,
        side: crown,
        tier: 7,
        retinue: 9,
        definition: household,
        companions: [{ id: squire }],
      }
  - request: { type: start }

  - second: 1
    request: { type: order, peer: knight, order: { type: move, to: { x: 25, y: 30 } } }
  - request: { type: command, formation: "crown:0", order: { type: move, to: { x: 0, y: 30 } } }
  - request: { type: command, formation: "crown:1", order: { type: move, to: { x: 0, y: 10 } } }

  - second: 18
    request: { type: setTier, peer: bowman, tier: 7 }
  - request: { type: order, peer: bowman, order: { type: move, to: { x: -25, y: 20 } } }
  - request: { type: setTier, peer: knight, tier: 6 }
  - request: { type: chat, message: "The bowman is promoted, and the knight returns to the ranks." }
end: { when: settled, seconds: 90 }
