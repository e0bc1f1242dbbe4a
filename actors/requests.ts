import type { Checked, Reply, RequestType } from "../model/requests.ts";
import { wrongState, type Refusal } from "../model/result.ts";
import type { Checks, Feature, Handlers } from "./feature.ts";

/** The checks of each type of request, and its one handler. */
export class Requests {
  private readonly checks: Checks[] = [];
  private readonly handlers: Handlers = {};

  /** Those added first give their refusals first. */
  add({ checks = [], handlers = {} }: Pick<Feature, "checks" | "handlers">): void {
    const taken = Object.keys(handlers).find((type) => type in this.handlers);
    if (taken) throw new Error(`The request ${taken} has two handlers`);
    Object.assign(this.handlers, handlers);
    this.checks.push(...checks);
  }

  /** The first refusal that a check gives. */
  check<Type extends RequestType>(request: Checked<Type> & { type: Type }): Refusal | undefined {
    for (const checks of this.checks) {
      const refusal = checks[request.type as Type]?.(request);
      if (refusal) return refusal;
    }
  }

  /** Answers a request that has passed its schema. Features use it for requests that a replay would make again. */
  handle<Type extends RequestType>(request: Checked<Type> & { type: Type }): Reply<Type> {
    const type: Type = request.type;
    return (
      this.check<Type>(request) ??
      this.handlers[type]?.(request) ??
      wrongState(`${type} has no meaning in this battle`)
    );
  }
}
