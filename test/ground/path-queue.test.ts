import fc from "fast-check";
import { expect, test } from "vitest";
import { gridTerrain } from "../../field/navigation/grid-terrain.ts";
import { PathQueue } from "../../field/navigation/path-queue.ts";
import { between, draw, FOOT, groundWith, RUNS } from "./scenes.ts";

const ground = groundWith(gridTerrain(draw(48, 48, (x, y) => y === 24 && x > 2)));

test("every search ends, in whatever budget and at whatever cost of setting off, and no tick is overspent", () => {
  const point = fc.record({ x: between(1, 47), y: between(1, 47) });
  const jobs = fc.array(fc.tuple(point, point, between(0, 400)), { minLength: 2, maxLength: 8 });
  fc.assert(
    fc.property(jobs, fc.integer({ min: 50, max: 3000 }), (asked, budget) => {
      let [steps, calls] = [0, 0];
      const counted = {
        search(...request) {
          const search = ground.search(...request);
          const advance = search.advance;
          search.advance = (most) => {
            if (++calls > 1000) throw new Error("The tick does not end");
            const used = advance(most);
            steps += used;
            return used;
          };
          return search;
        },
      };
      const queue = new PathQueue(counted);
      asked.forEach(([from, to], key) => queue.ask(key, from, to, FOOT));
      const delivered = [];
      while (queue.jobs.size > 0) {
        [steps, calls] = [0, 0];
        queue.work(budget, (key) => (delivered.push(key), asked[key][2]));
        expect(steps).toBeGreaterThan(0);
        expect(steps).toBeLessThanOrEqual(budget);
      }
      expect(delivered.sort()).toEqual([...asked.keys()]);
    }),
    RUNS,
  );
});
