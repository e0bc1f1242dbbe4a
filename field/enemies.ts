import type { Anchor } from "./anchor.ts";
import type { Field } from "./field.ts";

/** The squad of another side whose centre is nearest. */
export function nearestEnemySquad(field: Field, anchor: Anchor): Anchor | undefined {
  let nearest: Anchor | undefined;
  let least = Infinity;
  for (const other of field.anchors.values()) {
    const dx = other.x - anchor.x;
    const dy = other.y - anchor.y;
    if (dx * dx + dy * dy < least && other.side !== anchor.side && other.rows.length > 0) {
      nearest = other;
      least = dx * dx + dy * dy;
    }
  }
  return nearest;
}
