import type { AnyActorRef } from "xstate";
import type { ActorKind } from "../model/events.ts";
import type { Checked, Reply, RequestType } from "../model/requests.ts";
import type { PeerView, SquadView, UnitView } from "../model/views.ts";

/** Answers one type of request. It refuses before it changes anything. `next` is the handler of the parts before it. */
export type Handler<Type extends RequestType> = (
  request: Checked<Type>,
  next: (request: Checked<Type>) => Reply<Type>,
) => Reply<Type>;

export type Handlers = { [Type in RequestType]?: Handler<Type> };

/** A feature that plugs into a battle. It subscribes to the world's signals and actors when it is made. */
export type Feature = {
  /** What its state is saved under. */
  name: string;
  handlers?: Handlers;
  /** Plain data and typed arrays, with no id as a key. It is part of the hash. */
  save?(): unknown;
  /** Called after the field and the actors are restored. */
  restore?(saved: never): void;
  stop?(): void;
  /** These add the part's own fields to a view. */
  unitView?(view: UnitView, row: number): void;
  squadView?(view: SquadView): void;
  peerView?(view: PeerView): void;
  /** The squads that the host's command to a formation reaches, where a mode decides that. */
  commanded?(formation: string): string[] | undefined;
  /** Lines for `explain`. */
  explain?(unit: string): string[];
  /** An actor that the part runs itself. */
  actor?(kind: ActorKind, id: string): AnyActorRef | undefined;
};
