import { asyncScheduler, EMPTY, Subject, switchMap, throttleTime } from "rxjs";
import type { BattleClient } from "../../hosts/client/index.ts";
import { LIMITS } from "../../model/limits.ts";
import type { Order } from "../../model/orders.ts";
import { clamp, direction, distance, dot, mean, subtract, type Vec } from "../../model/vec.ts";
import type { Drag } from "../battlefield/index.ts";
import { squadsOf, type PlayerPage } from "./page.ts";
import { centreOf, ownUnits } from "./scene.ts";
import { relationTo } from "./sides.ts";

/** Milliseconds between previews, within the server's rate limit. */
const PREVIEW_INTERVAL = 100;
/** Metres. A shorter drag is a click by an unsteady hand. */
const SHORTEST_LINE = 2;

/** The way across a line that looks at the enemy, or where there is none, away from the player's troops. */
function frontOf(client: BattleClient, { from, to }: Drag): Vec {
  const along = direction(from, to, { x: 1, y: 0 });
  const units = client.mirror.units();
  const enemies = units.filter(({ side }) => relationTo(client, side) === "enemy");
  const middle = mean([from, to]);
  const outward =
    enemies.length > 0
      ? subtract(centreOf(enemies), middle)
      : subtract(middle, centreOf(ownUnits(client, units)));
  const across = { x: along.y, y: -along.x };
  return dot(across, outward) < 0 ? { x: -across.x, y: -across.y } : across;
}

/** Turns drags into lines: a preview of the slots while the button is down, and the order when it is let go. */
export function placeLines(page: PlayerPage, showGhost: (slots: number[]) => void): (drag: Drag) => void {
  const { client } = page;
  const drag$ = new Subject<Drag>();
  /** Metres between neighbours. Each preview corrects it. */
  let spacing = 1.5;
  let isDragging = false;

  function orderFor(drag: Drag): Order {
    const width = distance(drag.from, drag.to);
    const move = { type: "move", to: mean([drag.from, drag.to]), queue: drag.shiftKey } as const;
    if (width < SHORTEST_LINE) return move;
    const files = Math.round(width / squadsOf(client).length / spacing + 1);
    return { ...move, facing: frontOf(client, drag), files: clamp(files, 1, LIMITS.members) };
  }

  drag$
    .pipe(
      throttleTime(PREVIEW_INTERVAL, asyncScheduler, { trailing: true }),
      switchMap((drag) => (isDragging ? client.preview(orderFor(drag)) : EMPTY)),
    )
    .subscribe((result) => {
      if (!result.ok || !isDragging) return;
      const slots = result.squads.flatMap((squad) => squad.slots);
      const [first, ...others] = result.squads[0].slots;
      if (others.length > 0) spacing = Math.min(...others.map((slot) => distance(first, slot)));
      showGhost(slots.flatMap(({ x, y }) => [x, y]));
    });

  return (drag) => {
    const commands = squadsOf(client).length > 0;
    isDragging = commands && drag.phase === "move";
    if (isDragging) return drag$.next(drag);
    showGhost([]);
    if (commands && drag.phase === "end") page.order(orderFor(drag));
  };
}
