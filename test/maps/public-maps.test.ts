import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { loadMap } from "../../hosts/node/load-map.ts";
import { watched } from "../battles.ts";
import { along, lengthOf } from "../ground/scenes.ts";
import { picture, refusal } from "./files.ts";
import { routesOf } from "./routes.ts";
import { at, wallBox } from "./shapes.ts";

const folder = new URL("../../../shared/maps/", import.meta.url);
const file = (name) => new URL(name, folder);

describe.skipIf(!existsSync(folder))("public maps", () => {
  test("forty squads that cross den520d wait in no ring, and all arrive in the time that the benchmark allows", async () => {
    const { battle, of } = watched({ terrain: await loadMap(file("den520d.map")) });
    const routes = routesOf(fileURLToPath(file("den520d.map")));
    const squads = routes.map(({ from }) => battle.createSquad({ side: "red", at: from, size: 26 }).squad);
    routes.forEach(({ to }, index) =>
      battle.command({ squad: squads[index] }, { type: "move", to, speed: 3 }),
    );
    battle.tick(60 * 153);
    expect(of("squad.arrived")).toHaveLength(40);
  });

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

  test.each([
    ["arena.map", "grid-49x49-0a255906"],
    ["tosios-small.json", "grid-16x16-ba3d900e"],
    ["navmesh-demo.json", "grid-30x30-8fd91bb9"],
    ["navmesh-demo.tmx", "grid-30x30-8fd91bb9"],
    ["nav_test.obj", "grid-457x387-00b43f1b"],
    ["undulating.obj", "grid-494x496-ea0ef41e"],
  ])("%s keeps the id that it had in 0.1, by which snapshots know it", async (name, id) => {
    expect((await loadMap(file(name))).id).toBe(id);
  });

  const small = (name, options?) => loadMap(file(`small/${name}`), options);

  test.each([
    ["tile-property.tmx", ["....", "####", "...."]],
    ["two-solid.tmx", ["####", "....", "####"]],
    ["empty-collision.tmx", ["##", ".."]],
    ["sizeless-tile.tmx", ["...", ".#.", "..."]],
    ["tile-offset.tmx", ["....", "..#.", "...."]],
  ])("%s has its known walls", async (name, rows) => {
    expect((await small(name)).toGrid().rows).toEqual(rows);
  });

  test("the small maps of shapes and meshes have their known answers", async () => {
    expect((await small("loose-door.tmx")).findPath(at(3, 0.5), at(3, 2.5))).toHaveLength(2);
    expect([at(11.3, 9.3), at(8.2, 8.2)].map((await small("iso-rotated.tmx")).isWalkable)).toEqual([
      false,
      true,
    ]);
    expect([at(1.5, 1.5), at(5, 1.1)].map((await small("capsule.tmx")).isWalkable)).toEqual([true, false]);
    expect(await refusal(small("oblong-tiles.tmx"))).toMatch(/tileHeight/);
    expect(wallBox(await small("oblong-tiles.tmx", { tileHeight: 0.5 }))).toEqual([1, 0.5, 3, 2.5]);
    const roofed = await small("roof.obj");
    expect([
      roofed.heightAt(at(2, 5)),
      roofed.heightAt(at(8, 5)),
      roofed.findPath(at(2, 5), at(8, 5)),
    ]).toEqual([0, 0, null]);
    expect(await refusal(small("z-up.obj"))).toMatch(/z seems to be up.*option up/);
  });
});
