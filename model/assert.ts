/** A value that the battle's own bookkeeping guarantees. Its absence is a fault in Musterline, never in the input. */
export function assertDefined<Value>(value: Value | null | undefined, what: string): Value {
  if (value === undefined || value === null)
    throw new Error(`Musterline has lost track of ${what}; please report this`);
  return value;
}
