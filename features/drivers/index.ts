import type { FeatureModule } from "../../actors/world.ts";
import { setDriven } from "../../field/movement/members.ts";
import { setPositions } from "../../field/units/positions.ts";
import { anchorOf } from "../../field/units/unit-table.ts";
import { assertDefined } from "../../model/assert.ts";
import { assertRegistered, refuseUnregistered } from "../../model/registry.ts";
import { accept } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import { DrivenSquad, type Moves } from "./driven-squad.ts";

/** Lets the host's movers act on intents from inside the tick, squad by squad. */
export const drivers: FeatureModule = {
  start(world) {
    const { field, registry, outbox } = world;
    const driven = new Map<string, DrivenSquad>();
    const add = (squad: string, name: string): void => {
      assertRegistered("driver", name, registry.drivers);
      driven.set(
        squad,
        new DrivenSquad(world, squad, name, assertDefined(registry.drivers.get(name), "a driver")),
      );
    };
    const remove = (squad: string): void => {
      driven.get(squad)?.release();
      driven.delete(squad);
    };
    const change = (squad: string, name: string | null | undefined): void => {
      if ((name ?? undefined) === driven.get(squad)?.name) return;
      remove(squad);
      if (name != null) add(squad, name);
      setDriven(field, anchorOf(field, squad), name != null);
    };
    // What drivers write is one request, made after all else in the tick, which a replay makes again.
    const apply = (): void => {
      if (driven.size === 0) return;
      const moves: Moves = { rows: [], x: [], y: [], facingX: [], facingY: [] };
      for (const squad of driven.values()) squad.apply(moves);
      if (moves.rows.length === 0) return;
      const { rows, x, y, facingX, facingY } = moves;
      const positions = facingX.some(Boolean) || facingY.some(Boolean) ? moves : { rows, x, y };
      setPositions(field, positions);
      outbox.noteAccepted({ type: "setPositions", ...positions });
    };
    return {
      systems: { "drivers.apply": apply },
      handlers: {
        setDriver({ squad, driver }) {
          const refusal = refuseUnregistered("driver", driver, registry.drivers);
          if (refusal) return refusal;
          change(squad, driver);
          driven.get(squad)?.acquire();
          return accept();
        },
      },
      on: {
        squadCreated: ({ squad, parent, driver }) =>
          change(squad, parent === undefined ? driver : driven.get(parent)?.name),
        squadDisbanded: ({ squad }) => remove(squad),
        membersChanged({ squad, left, joined }) {
          driven.get(squad)?.release(left);
          driven.get(squad)?.acquire(joined);
        },
      },
      saved: {
        drivers: {
          save: () => [...driven].map(([squad, { name }]) => [squad, name]),
          // Units are acquired in the first tick, so that a restore which fails leaves nothing to release.
          restore: (saved: [string, string][]) => saved.forEach(([squad, name]) => add(squad, name)),
        },
      },
      stop: () => driven.forEach((squad) => squad.release()),
      squadView(view) {
        if (driven.has(view.id)) view.driver = driven.get(view.id)?.name;
      },
      explain(unit) {
        const squad = driven.get(unit.squad ?? "");
        const failed = squad?.hasFailedLately ? ", and has failed lately: see the log" : "";
        return squad ? [`Driver: ${quote(squad.name)} moves it${failed}.`] : [];
      },
    };
  },
};
