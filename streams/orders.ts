import { mergeMap, type OperatorFunction } from "rxjs";
import type { GroupTarget, IssuedOrder } from "../model/orders.ts";

/** An order that has been accepted for some squads, with a target for each if they move together. */
export type Dispatch = {
  issued: IssuedOrder;
  squads: readonly string[];
  groupTargets?: readonly GroupTarget[];
};

/** Each accepted order, once for each of its squads. */
export const routeOrders: OperatorFunction<Dispatch, { squad: string; issued: IssuedOrder }> = mergeMap(
  ({ issued, squads, groupTargets }) =>
    squads.map((squad, index) => ({
      squad,
      issued: groupTargets ? { ...issued, groupTarget: groupTargets[index] } : issued,
    })),
);
