/** The first of one or more items that has the least cost. */
export const minBy = <Item>(items: readonly Item[], costOf: (item: Item) => number): Item =>
  items.reduce((best, item) => (costOf(item) < costOf(best) ? item : best));
