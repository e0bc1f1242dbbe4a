# yaml-language-server: $schema=scenario.schema.json
description: A patrol with an officer, a scout and spears loses its officer, and posts its scout as a lookout.
settings:
  definitions:
    watch:
      capacity: 10
      leader: officer
      roles: { officer: { capacity: 1 }, scout: { capacity: 1, troop: ranged }, spear: {} }
      members: [{ role: officer }, { role: scout }, { role: spear, count: 6 }]
      files: 3
      slots:
        - { where: frontCentre, roles: [officer], priority: 1 }
        - { where: rearCentre, preferredRoles: [scout] }
      behaviour: patrol
timeline:
  - request:
      type: createSquad
      id: watch
      side: town
      at: { x: 0, y: 0 }
      definition: watch
      members: [{ id: captain, role: officer }, { id: lookout, role: scout }, {}, {}, {}, {}, {}, {}]

  # The longest-serving spear becomes the officer, and takes the officer's slot.
  - second: 3
    request: { type: kill, unit: captain }
  - second: 6
    request: { type: detach, unit: lookout }
  - second: 20
    request: { type: transfer, unit: lookout, to: watch }
  - request: { type: setBehaviour, squad: watch, behaviour: null }
  - request: { type: command, squad: watch, order: { type: move, to: { x: 15, y: 0 } } }
end: { when: settled, seconds: 60 }
