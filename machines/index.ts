import type { EmittedFrom, EventFromLogic } from "xstate";
import { battleMachine } from "./battle.ts";
import { formationMachine } from "./formation.ts";
import { peerMachine } from "./peer.ts";
import { squadMachine } from "./squad.ts";
import { subFormationMachine } from "./sub-formation.ts";

export { battleMachine, formationMachine, peerMachine, squadMachine, subFormationMachine };

export type { BattleContext, BattleInput, MatchTerms } from "./battle-setup.ts";
export type { FormationContext, FormationInput } from "./formation.ts";
export type { PeerContext, PeerInput } from "./peer.ts";
export type { SquadContext, SquadEffect, SquadInput } from "./squad-setup.ts";
export type { SubFormationContext, SubFormationInput } from "./sub-formation.ts";
export type { Member } from "../model/member.ts";
export type { Destination, IssuedOrder } from "../model/orders.ts";

/** What the battle's chart hears. `BattleEvent`, in the main entry, is what a host hears of a battle. */
export type BattleChartEvent = EventFromLogic<typeof battleMachine>;
/** What the battle's chart emits. */
export type BattleEffect = EmittedFrom<typeof battleMachine>;
/** What a formation's chart hears. It emits nothing. */
export type FormationEvent = EventFromLogic<typeof formationMachine>;
/** What a player's chart hears. */
export type PeerEvent = EventFromLogic<typeof peerMachine>;
/** What a player's chart emits. */
export type PeerEffect = EmittedFrom<typeof peerMachine>;
/** What a squad's chart hears. */
export type SquadEvent = EventFromLogic<typeof squadMachine>;
/** What a sub-formation's chart hears. */
export type SubFormationEvent = EventFromLogic<typeof subFormationMachine>;
/** What a sub-formation's chart emits. */
export type SubFormationEffect = EmittedFrom<typeof subFormationMachine>;
