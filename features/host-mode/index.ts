import { checkChart } from "../../actors/host/chart.ts";
import type { FeatureModule } from "../../actors/world.ts";
import { InputError } from "../../model/input-error.ts";
import { isHostMode } from "../../model/settings.ts";
import { quote } from "../../model/text.ts";
import { ModeRun } from "./run.ts";

/** Runs a mode of the host's. Players join such a battle as they do in open mode. */
export const hostMode: FeatureModule = {
  registry: {
    modes: {
      read(value, where, name) {
        if (isHostMode(name)) return checkChart(value, where);
        throw new InputError(`${where}: ${quote(name)} is a built-in mode; choose another name`);
      },
    },
  },
  start(world, queries) {
    const { mode: name } = world.settings;
    const chart = world.registry.modes.get(name);
    if (!chart) return {};
    const run = new ModeRun(world, name, chart, queries);
    const react = (_: number, runUntilIdle: () => void): void => run.react(runUntilIdle);
    return {
      on: { event: ({ event }) => run.hear(event) },
      systems: { "hostMode.hearTick": react, "hostMode.hearDrivers": react },
      afterRequest: (runUntilIdle) => run.react(runUntilIdle),
      saved: { hostMode: run },
      stop: () => run.machine?.stop(),
      actor: (kind) => (kind === "mode" ? run.machine?.actor : undefined),
      modeView: () => run.view(),
      explain: () => run.explain(),
    };
  },
};
