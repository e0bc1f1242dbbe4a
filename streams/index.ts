export { routeOrders, type Dispatch } from "./orders.ts";
export { retryAttempts, type Attempt, type RetryOptions, type RetryWindow } from "./retry-window.ts";
export { SpawnQueue, spawnTicks, type Queued } from "./spawn-ticks.ts";

export type { GroupTarget, IssuedOrder } from "../model/orders.ts";
