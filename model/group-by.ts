/** Items by key, in order, without those that have none. `Map.groupBy` would do, but Node 20 lacks it. */
export function groupBy<Item>(
  items: Iterable<Item>,
  keyOf: (item: Item) => string | null | undefined,
): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key != null && !groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
