import { dequal } from "dequal";
import { assertDefined } from "../model/assert.ts";
import {
  isHostOrder,
  type Destination,
  type GroupTarget,
  type Order,
  type OrderSource,
} from "../model/orders.ts";
import type { Vec } from "../model/vec.ts";
import { advanceGapOf, awayFromEnemy, behindCaptain, upToEnemy, type OrderedSquad } from "./destinations.ts";
import { withShape, type ShapeChoice } from "./shape-choice.ts";

type OrderOf<Type> = Order & { type: Type };

/** How a squad fights: a charge seeks the enemy out, a march stops for one in its way, and a withdrawal for nobody. */
export type CombatMode = "charge" | "hold" | "march" | "withdraw";

/** What an order can have a squad do at once. */
export type SquadControls = {
  halt(): void;
  face(facing: Vec): void;
  mount(mounted: boolean): void;
  reshape(shape: ShapeChoice): void;
  cancelOrdersFrom(source: OrderSource): void;
};

type Shared<Type> = {
  /** How the squad stands afterwards, if the order changes that. */
  shape?(squad: OrderedSquad, order: OrderOf<Type>): ShapeChoice;
};

/** Whether the order that a squad last had, given again, would change nothing. `since` lists what was done at once meanwhile. */
type IsRepeat<Type> = (squad: OrderedSquad, order: OrderOf<Type>, since: Order["type"][]) => boolean;

/** An order that is carried out in a state of the squad's chart, under `underWay`. */
export type MovementRule<Type = Order["type"]> = Shared<Type> & {
  state: string;
  /** By default, it is a repeat for as long as it is under way. */
  isRepeat?: IsRepeat<Type>;
  combatMode: CombatMode;
  /** Where it sends the squad as things stand. With nowhere to go, such as no enemy, the order is done. */
  destination(squad: OrderedSquad, order: OrderOf<Type>, groupTarget?: GroupTarget): Destination | undefined;
};

/** An order that is done at once. The squad keeps the last of each type. */
type InstantRule<Type = Order["type"]> = Shared<Type> & {
  state?: never;
  isRepeat: IsRepeat<Type>;
  /** Whether it ends the movement under way, and any that are queued. */
  endsMovement?(order: OrderOf<Type>): boolean;
  apply(squad: OrderedSquad & SquadControls, order: OrderOf<Type>): void;
};

const keepsShape = (squad: OrderedSquad, after: ShapeChoice): boolean =>
  after.shape === squad.shape.shape && after.files === squad.shape.files;

export const wantedFacing = (squad: OrderedSquad, { facing }: OrderOf<"face">): Vec =>
  facing === "enemy" ? squad.towardEnemy() : facing;

/** What each order does. */
const ORDERS = {
  move: {
    state: "moving",
    combatMode: "march",
    destination: (_, order, group) => ({
      to: group?.to ?? order.to,
      facing: group?.facing ?? order.facing ?? null,
      speed: group?.speed ?? order.speed ?? Infinity,
      gait: "march",
    }),
    shape: ({ shape }, { files }) => ({ ...shape, files: files ?? shape.files }),
    isRepeat: ({ shape }, { files }, since) =>
      (files ?? shape.files) === shape.files && !since.includes("face"),
  },
  follow: { state: "following", combatMode: "march", destination: behindCaptain },
  charge: {
    state: "charging",
    combatMode: "charge",
    destination: (squad, { target }) => upToEnemy(squad, target, 0, "run"),
  },
  advance: {
    state: "advancing",
    combatMode: "hold",
    destination: (squad, { target }) => upToEnemy(squad, target, advanceGapOf(squad), "pursue"),
  },
  fallBack: {
    state: "fallingBack",
    combatMode: "withdraw",
    destination: (squad) => awayFromEnemy(squad, squad.figures.fallBackDistance, "backStep"),
  },
  retreat: {
    state: "retreating",
    combatMode: "withdraw",
    destination: (squad) => awayFromEnemy(squad, squad.figures.retreatDistance, "run"),
  },
  stop: { endsMovement: () => true, apply: (squad) => squad.halt(), isRepeat: () => true },
  shape: {
    shape: (squad, order) => withShape(squad.shape, order),
    apply: (squad, order) => squad.reshape(withShape(squad.shape, order)),
    isRepeat: (squad, order) => keepsShape(squad, withShape(squad.shape, order)) && !squad.hasGaps,
  },
  face: {
    apply: (squad, order) => squad.face(wantedFacing(squad, order)),
    isRepeat: (squad, order) => dequal(squad.finalFacing, wantedFacing(squad, order)),
  },
  // Combat reads it from the squad's orders.
  fire: { apply: () => undefined, isRepeat: () => true },
  mount: { apply: (squad, { mounted }) => squad.mount(mounted), isRepeat: () => true },
  // Command changes hands with a halt, so that neither leader is left with the other's orders.
  delegate: {
    endsMovement: ({ on }) => on,
    apply: (squad, { on }) => (on ? squad.halt() : squad.cancelOrdersFrom("ai")),
    isRepeat: ({ control }, { on }) => !on || control === "delegated",
  },
} as const satisfies { [Type in Exclude<Order["type"], "steer">]: MovementRule<Type> | InstantRule<Type> };

/** The states that the squad's chart must have under `underWay`. */
export type MovementState = Extract<(typeof ORDERS)[keyof typeof ORDERS], { state: string }>["state"];

/** A host's order takes the place of a movement, and begins with a halt. Its machine does the rest. */
const HOST_ORDER: InstantRule = ORDERS.stop;

/** `steer` has no rule: it moves a player's own unit, and never reaches a squad. */
export const ruleOf = ({ type }: Pick<Order, "type">): MovementRule | InstantRule =>
  isHostOrder({ type }) ? HOST_ORDER : (ORDERS[type as keyof typeof ORDERS] as never);

/** Each movement's type of order, and its state. */
export const MOVEMENT_STATES = Object.entries(ORDERS).flatMap(([type, rule]) =>
  "state" in rule ? [{ type: type as Order["type"], state: rule.state }] : [],
);

const BY_STATE = new Map(MOVEMENT_STATES.map(({ type, state }) => [state, ruleOf({ type }) as MovementRule]));

export const ruleIn = (state: MovementState): MovementRule =>
  assertDefined(BY_STATE.get(state), "a movement");

/** Whether a later movement replaces an order. */
export const isMovement = (order: Order): boolean =>
  order.type === "stop" || isHostOrder(order) || ruleOf(order)?.state !== undefined;

/** Whether an order replaces the movements before it, unless it is queued. */
export function endsMovement(order: Order): boolean {
  const rule = ruleOf(order);
  return rule.state !== undefined || rule.endsMovement?.(order) === true;
}
