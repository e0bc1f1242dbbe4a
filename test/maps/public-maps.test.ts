import { existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { loadMap } from "../../hosts/node/load-map.ts";
import { along, lengthOf } from "../ground/scenes.ts";
import { picture } from "./files.ts";

const folder = new URL("../../../shared/maps/", import.meta.url);
const file = (name) => new URL(name, folder);

describe.skipIf(!existsSync(folder))("public maps", () => {
  test.each(["arena", "den312d", "den520d", "AR0046SR"])(
    "every route on %s stays on ground and is near the shortest",
    async (name) => {
      const terrain = await loadMap(file(`${name}.map`));
      const routes = readFileSync(file(`${name}.map.scen`), "utf8")
        .trim()
        .split("\n")
        .slice(1);
      expect(routes.length).toBeGreaterThan(100);
      for (const route of routes) {
        const [fromX, fromY, toX, toY, shortest] = route.trim().split(/\s+/).slice(4).map(Number);
        const path = terrain.findPath({ x: fromX + 0.5, y: fromY + 0.5 }, { x: toX + 0.5, y: toY + 0.5 });
        expect(lengthOf(path)).toBeLessThanOrEqual(1.05 * shortest + 1);
        expect(along(path, 0.25).every((point) => terrain.isWalkable(point))).toBe(true);
      }
    },
  );

  test.each([
    ["tosios-small.json", "collisions", 93],
    ["navmesh-demo.json", "walls", 120],
    ["navmesh-demo.tmx", "walls", 120],
  ])("%s blocks the known number of cells, with or without its layer named", async (name, layer, count) => {
    for (const options of [{ layer }, undefined]) {
      expect(
        picture(await loadMap(file(name), options))
          .join("")
          .replaceAll(".", ""),
      ).toHaveLength(count);
    }
  });

  test.each([
    ["undulating.obj", { x: 5005, y: 5005 }, { x: 5090, y: 5090 }],
    ["nav_test.obj", { x: -24, y: -18 }, { x: 20, y: 18 }],
    ["nav_test.obj", { x: 27, y: -40 }, { x: 52, y: -20 }],
  ])("%s can be crossed with no jump in height", async (name, from, to) => {
    const terrain = await loadMap(file(name));
    const heights = along(terrain.findPath(from, to), 0.1).map((point) => terrain.heightAt(point));
    expect(Math.max(...heights.slice(1).map((height, at) => Math.abs(height - heights[at])))).toBeLessThan(
      0.35,
    );
  });
});
