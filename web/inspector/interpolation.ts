import { UPDATE_INTERVAL, type PictureRoster } from "../../formats/inspector-protocol.ts";
import type { Battlefield, BattlefieldScene } from "../battlefield/index.ts";

/** Metres. A unit that has gone further between two pictures was teleported, and is not interpolated. */
const MAX_INTERPOLATED = 5;

/**
 * Shows scenes so that units move smoothly between the few pictures that a watched battle gives each second. A scene that
 * comes with no roster is shown at once.
 */
export function createInterpolator(
  battlefield: Battlefield,
): (scene: Omit<BattlefieldScene, "ghost">, roster: PictureRoster | null) => void {
  let drawn = new Map<string | null, number>();
  let [position, slots]: ArrayLike<number>[] = [[], []];
  let request = 0;
  return (scene, roster) => {
    cancelAnimationFrame(request);
    const ids = roster?.ids.filter((id) => id !== null) ?? [];
    const was = ids.flatMap((id) => [0, 1].map((axis) => 2 * (drawn.get(id) ?? NaN) + axis));
    const from = { position, slots };
    const start = performance.now();
    drawn = new Map(ids.map((id, unit) => [id, unit]));

    function frame(): void {
      const share = roster ? Math.min(1, (performance.now() - start) / UPDATE_INTERVAL.watched) : 1;
      const between = (before: ArrayLike<number>, after: ArrayLike<number>): number[] =>
        Array.from(after, (to, at) => {
          const gap = to - before[was[at]];
          return Math.abs(gap) < MAX_INTERPOLATED ? to - gap * (1 - share) : to;
        });
      position = between(from.position, scene.units.position);
      slots = between(from.slots, scene.slots);
      const intent = scene.units.intent && (slots.length > 0 ? slots : scene.units.intent);
      battlefield.show({ ...scene, slots, units: { ...scene.units, position, intent } });
      if (share < 1) request = requestAnimationFrame(frame);
    }
    frame();
  };
}
