import type { MemberSpec } from "../model/member.ts";
import type { Offering, OrderOf, Spelt, TroopOf, With } from "../model/registry-names.ts";
import type { Registry } from "../model/registry.ts";
import type { JoinSpec, Reply, Request, SquadSpec } from "../model/requests.ts";
import type { Result } from "../model/result.ts";
import type { Task } from "../model/task.ts";
import type { Query, SquadView } from "../model/views.ts";
import type { Battle, Target } from "./battle.ts";

/** Views show a host's orders only where their names are known, so that a test of `type` still narrows. */
type ShownOrder<Given extends Registry> =
  OrderOf<Given> extends infer Each extends { type: string }
    ? Each extends unknown
      ? string extends Each["type"]
        ? never
        : Each
      : never
    : never;

type SquadViewOf<Given extends Registry> = With<
  SquadView,
  { order: ShownOrder<Given> | null; queue: ShownOrder<Given>[] }
>;

type MemberOf<Troop> = With<MemberSpec, { troop?: Troop }>;

/** The methods that take a registry's names. */
interface NamedRequests<Given extends Registry> {
  createSquad<
    Troop extends Offering<TroopOf<Given>> = never,
    Member extends Offering<TroopOf<Given>> = never,
  >(
    spec: With<
      SquadSpec,
      { troop?: Spelt<Troop, TroopOf<Given>>; members?: readonly MemberOf<Spelt<Member, TroopOf<Given>>>[] }
    >,
  ): Reply<"createSquad">;
  recruit<Troop extends Offering<TroopOf<Given>> = never>(
    squad: string,
    members: readonly MemberOf<Spelt<Troop, TroopOf<Given>>>[],
  ): Reply<"recruit">;
  join<Troop extends Offering<TroopOf<Given>> = never>(
    spec: With<JoinSpec, { troop?: Spelt<Troop, TroopOf<Given>> }>,
  ): Result;
  assignTask<Troop extends Offering<TroopOf<Given>> = never>(
    task: With<
      Task,
      { filter?: With<NonNullable<Task["filter"]>, { troop?: Spelt<Troop, TroopOf<Given>> }> }
    >,
  ): Reply<"assignTask">;
  command(target: Target, order: OrderOf<Given>): Reply<"command">;
}

/** These come before `Battle`'s own as overloads, so that the whole is still a `Battle`. */
interface WiderMethods<Given extends Registry> {
  squad(id: string): SquadViewOf<Given> | undefined;
  squads(query?: Query): SquadViewOf<Given>[];
  request(request: With<Extract<Request, { type: "command" }>, { order: OrderOf<Given> }>): Reply<"command">;
  request(request: With<Extract<Request, { type: "order" }>, { order: OrderOf<Given> }>): Reply<"order">;
}

/** A battle that knows its registry's troops and orders, so that a misspelt one does not compile. */
export type BattleOf<Given extends Registry> = NamedRequests<Given> &
  WiderMethods<Given> &
  Omit<Battle, keyof NamedRequests<Given>>;
