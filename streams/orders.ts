import { mergeMap, type Observable } from "rxjs";
import type { IssuedOrder } from "../model/orders.ts";

/** An order that has been accepted for some squads. `parts` says where each goes, in a move that they make together. */
export type Dispatch = {
  given: IssuedOrder;
  squads: readonly string[];
  parts?: readonly IssuedOrder["part"][];
};

/** Each accepted order, once for each of its squads. */
export const routeOrders = (
  dispatches$: Observable<Dispatch>,
): Observable<{ squad: string; given: IssuedOrder }> =>
  dispatches$.pipe(
    mergeMap(({ given, squads, parts }) =>
      squads.map((squad, index) => ({ squad, given: parts ? { ...given, part: parts[index] } : given })),
    ),
  );
