// Compiled by host-game/types.test.ts, and never run.
import { from } from "rxjs";
import { waitFor, type AnyMachineSnapshot } from "xstate";
import { createBattle, type ReadonlyActorRef } from "../../index.ts";
import type { peerMachine, squadMachine } from "../../machines/index.ts";
import { assertDefined } from "../../model/assert.ts";

const battle = createBattle();
const squad = assertDefined(battle.actor("squad", "pikes"), "a squad");
const snapshot = squad.getSnapshot();

export const ofItsKind: ReadonlyActorRef<typeof squadMachine> = squad;
export const ofAnyKind: ReadonlyActorRef = squad;
// @ts-expect-error: another kind
export const ofAnotherKind: ReadonlyActorRef<typeof peerMachine> = squad;

void waitFor(squad, (now) => now.hasTag("assigningSlots") && now.context.members[0].role === "leader");
// @ts-expect-error: a misspelt state
void waitFor(squad, (now) => now.matches({ serving: { ordr: "holding" } }));
// @ts-expect-error: a misspelt state
from(squad).subscribe((now) => now.matches("servng"));
// @ts-expect-error: a misspelt tag
snapshot.hasTag("asigningSlots");

// @ts-expect-error: readonly
snapshot.context.owner = "eve";
// @ts-expect-error: readonly
snapshot.context.members[0].role = "king";
// @ts-expect-error: readonly
snapshot.context.members.length = 0;
export const forXState: AnyMachineSnapshot = snapshot;

export const posts: unknown = battle.actor("behaviour", "pikes", "patrol")?.getSnapshot().context.points;

// @ts-expect-error: a squad needs an id
battle.actor("squad");
battle.actor("battle");
export const anyOf = (kind: "battle" | "squad", id?: string): unknown => battle.actor(kind, id);
