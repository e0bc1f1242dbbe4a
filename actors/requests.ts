import type { Checked, Reply, RequestType } from "../model/requests.ts";
import { refuse } from "../model/result.ts";
import type { Checks, Feature, Handlers } from "./feature.ts";

/** Finds who has a say in each type of request, and who applies it. */
export class Requests {
  private readonly checks: Checks[] = [];
  private readonly handlers: Handlers = {};

  /** Those added first give their refusals first. */
  add({ checks, handlers = {} }: Pick<Feature, "checks" | "handlers">): void {
    const taken = Object.keys(handlers).find((type) => type in this.handlers);
    if (taken) throw new Error(`The request ${taken} has two handlers`);
    Object.assign(this.handlers, handlers);
    if (checks) this.checks.push(checks);
  }

  /** Answers a request that has passed its schema. Features use it for requests that a replay would make again. */
  handle<Type extends RequestType>(request: Checked<Type> & { type: Type }): Reply<Type> {
    const type: Type = request.type;
    for (const checks of this.checks) {
      const refusal = checks[type]?.(request);
      if (refusal) return refusal;
    }
    return this.handlers[type]?.(request) ?? refuse("wrongState", `${type} has no meaning in this battle`);
  }
}
