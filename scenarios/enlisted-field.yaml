# yaml-language-server: $schema=scenario.schema.json
description: Four players spawn far behind a lord's army, take their places in it, and advance with it.
settings:
  mode: enlisted
  enlisted:
    formationByGear: true
    waves: [{ side: crown, after: 300, size: 30 }]
timeline:
  - request: { type: join, peer: recruit, side: crown, companions: [{ id: cousin }] }
  - request: { type: join, peer: archer, side: crown, tier: 4, gear: { ranged: true } }
  - request:
      type: join
      peer: commander
      side: crown
      tier: 7
      retinue: 20
      companions: [{ id: squire }, { id: surgeon, stayBack: true }]

  - count: 4
    shift: { x: 20, y: 0 }
    request: { type: createSquad, id: foot-$n, side: crown, at: { x: -30, y: 0 }, size: 40, files: 10 }
  - count: 2
    shift: { x: 30, y: 0 }
    request:
      { type: createSquad, id: bows-$n, side: crown, at: { x: -15, y: -22 }, size: 30, formation: ranged }
  - request:
      {
        type: createSquad,
        id: horse,
        side: crown,
        at: { x: 65, y: -5 },
        size: 24,
        formation: cavalry,
        lord: true,
      }
  - count: 4
    shift: { x: 20, y: 0 }
    request: { type: createSquad, side: rebels, at: { x: -30, y: 90 }, facing: { x: 0, y: -1 }, size: 40 }
  - request: { type: start }

  - second: 2
    request: { type: join, peer: latecomer, side: crown, tier: 3, gear: { mounted: true } }
  - { expect: noAuthority, request: { type: order, peer: recruit, order: { type: charge } } }

  # The host moves the army, and the commander their own squad.
  - second: 45
    request:
      {
        type: command,
        formation: "crown:0",
        order: { type: move, to: { x: 0, y: 40 }, facing: { x: 0, y: 1 } },
      }
  - request:
      { type: order, peer: commander, order: { type: move, to: { x: -55, y: 45 }, facing: { x: 0, y: 1 } } }
  - second: 50
    request: { type: order, peer: archer, order: { type: steer, to: { x: 0, y: -10 } } }
  - second: 56
    request: { type: order, peer: archer, order: { type: steer, to: null } }
end: { when: settled, seconds: 120 }
