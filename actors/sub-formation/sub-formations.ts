import type { SnapshotFrom } from "xstate";
import type { Field } from "../../field/field.ts";
import { moveGoal } from "../../field/movement/legs.ts";
import { filesFor } from "../../field/movement/pace.ts";
import { anchorOf } from "../../field/units/unit-table.ts";
import { subFormationMachine } from "../../machines/sub-formation.ts";
import type { Destination } from "../../model/orders.ts";
import { ActorRegistry } from "../runtime/actor-registry.ts";
import type { Runtime } from "../runtime/runtime.ts";

type Regions = Exclude<SnapshotFrom<typeof subFormationMachine>["value"], string>["active"];

/** The sub-formations' actors. Each has its squad's id. */
export class SubFormations extends ActorRegistry<typeof subFormationMachine> {
  constructor(
    runtime: Runtime,
    private readonly field: Field,
  ) {
    super("subFormation", subFormationMachine, runtime, ["reshaping"]);
  }

  /** How a squad's march is going. */
  marchOf(squad: string): Regions["march"] {
    const { value } = this.of(squad);
    return typeof value === "string" ? "halted" : value.active.march;
  }

  halt(squad: string): void {
    if (this.get(squad) && this.marchOf(squad) !== "halted") this.send(squad, { type: "HALT" });
  }

  /** Sends a squad off. One that is in a narrows would have to form up again for a new path, so it puts that off if it can. */
  go(squad: string, destination: Destination): void {
    const isInNarrows = this.of(squad).context.narrowedTo > 0;
    if (isInNarrows && moveGoal(this.field, anchorOf(this.field, squad), destination)) return;
    this.send(squad, { type: "GO", destination });
  }

  /** Has a squad that is on its way search for a path again, from where it now stands. */
  replan(squad: string): void {
    const { route } = anchorOf(this.field, squad);
    const march = this.marchOf(squad);
    if (route && march !== "halted" && march !== "held")
      this.send(squad, { type: "GO", destination: route.ordered });
  }

  /** Tells the chart if a squad must narrow for the width ahead, or may widen. */
  fitWidth(squad: string, width: number): void {
    const { narrowedTo } = this.of(squad).context;
    const files = filesFor(anchorOf(this.field, squad), width, narrowedTo);
    if (files !== narrowedTo) this.send(squad, files === 0 ? { type: "WIDEN" } : { type: "NARROW", files });
  }
}
