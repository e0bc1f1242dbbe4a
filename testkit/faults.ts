import { rejected } from "./rejections.ts";

/** The start of every name in the kit's own registry, and of every error that its code throws. */
export const FAULTY_PREFIX = "faulty-";

const errorIn = (what: string): Error => new Error(`${FAULTY_PREFIX}${what} throws on purpose`);

export function fail(what: string): never {
  throw errorIn(what);
}

/** What an async function that throws returns. Its type lets it stand where a promise is a mistake. */
export const failLater = (what: string): never => rejected(errorIn(what)) as never;
