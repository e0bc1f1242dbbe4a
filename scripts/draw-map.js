// Draws scenarios/maps/heath.map: an open heath between two woods, with scattered rocks and copses.
import { writeFileSync } from "node:fs";

const [WIDTH, HEIGHT] = [260, 220];

// Centre, radii and the cell to fill with: T is a tree and @ is rock.
const patches = [
  [0, 60, 26, 50, "T"],
  [6, 150, 24, 44, "T"],
  [60, 2, 44, 14, "T"],
  [205, 8, 16, 10, "@"],
  [56, 114, 7, 5, "T"],
  [44, 46, 5, 4, "T"],
  [92, 100, 2.5, 2, "@"],
  [112, 119, 1.5, 1.5, "@"],
  [214, 52, 3, 2, "@"],
  [150, 18, 3, 2, "@"],
];

function patchAt(x, y) {
  const patch = patches.find(([cx, cy, rx, ry], index) => {
    const [dx, dy] = [(x - cx) / rx, (y - cy) / ry];
    const angle = Math.atan2(dy, dx);
    return Math.hypot(dx, dy) < 1 + 0.12 * Math.sin(5 * angle + index) + 0.06 * Math.sin(11 * angle);
  });
  return patch?.[4];
}

// Each patch is drawn again half a turn round the middle, so that neither side has the better ground.
const cellAt = (x, y) => patchAt(x, y) ?? patchAt(WIDTH - 1 - x, HEIGHT - 1 - y) ?? ".";

const rows = Array.from({ length: HEIGHT }, (_, y) =>
  Array.from({ length: WIDTH }, (_, x) => cellAt(x, y)).join(""),
);
writeFileSync(
  new URL("../scenarios/maps/heath.map", import.meta.url),
  ["type octile", `height ${HEIGHT}`, `width ${WIDTH}`, "map", ...rows, ""].join("\n"),
);
