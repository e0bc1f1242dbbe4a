import { placesIn, rowsIn, type Places } from "../../formats/inspector-protocol.ts";
import type { Axes } from "../../model/axes.ts";
import { distance, type Vec } from "../../model/vec.ts";
import { Mark, NEUTRAL, type BattlefieldScene } from "../battlefield/index.ts";
import { colourOf, colourOfSide } from "./colours.ts";
import { squadsOf, type InspectorPage } from "./page.ts";

export const LAYERS = ["Slots", "Intents", "Paths", "Teleports", "Names"];

/** Seconds for which a teleport is drawn. */
const TELEPORT_TRAIL = 3;
/** Metres. A unit any wider is drawn as a rider. */
const MAX_FOOT_RADIUS = 0.5;
/** Metres from a squad's centre. */
const MAX_LABEL_OFFSET = 10;
/** With more players than this, their marks would hide the troops, so only the selected are marked. */
const MAX_MARKED = 8;

/** The rows of the units that a selection stands for. */
export function selectedRows(page: InspectorPage): number[] {
  const { kind, id } = page.choices.selection;
  const own = kind === "peer" ? page.display.organisation.peers.find((peer) => peer.id === id)?.row : null;
  return [...squadsOf(page).flatMap(({ rows }) => rows), ...(typeof own === "number" ? [own] : [])];
}

/** What the battlefield shows. `rows` gives the battle's row of each of the scene's units. */
export function sceneOf(page: InspectorPage): { scene: Omit<BattlefieldScene, "ghost">; rows: number[] } {
  const { display, choices } = page;
  const places = placesIn(display.places);
  const rows = rowsIn(display.roster);
  const pairs = (x: Float32Array, y: Float32Array): number[] => rows.flatMap((row) => [x[row], y[row]]);
  const shows = (layer: string): boolean => !choices.hiddenLayers.includes(layer);
  const { colours, marks } = stylesOf(page, places);
  const intents = pairs(places.intentX, places.intentY);
  const scene = {
    axes: display.setting.axes,
    ground: display.setting.ground,
    obstacles: display.obstacles,
    flags: display.flags.map((flag) => ({ ...flag, colour: colourOfSide(flag.owner) })),
    units: {
      count: rows.length,
      position: pairs(places.x, places.y),
      facing: pairs(places.facingX, places.facingY),
      radius: rows.map((row) => places.radius[row]),
      colour: rows.map((row) => colours[row]),
      marks: rows.map((row) => marks[row]),
      intent: shows("Intents") ? intents : undefined,
    },
    slots: shows("Slots") ? intents : [],
    paths: shows("Paths") ? pathsOf(page, places) : [],
    teleports: shows("Teleports") ? teleportsOf(page) : [],
    labels: labelsOf(page, places, shows("Names")),
  };
  return { scene, rows };
}

function stylesOf(page: InspectorPage, { radius }: Places): { colours: number[]; marks: number[] } {
  const { roster, organisation, explanation } = page.display;
  const colours = roster.sides.map(colourOfSide);
  for (const { side, owner, rows } of organisation.squads) {
    for (const row of rows) colours[row] = colourOf(page, side, owner);
  }
  const chosen = new Set(selectedRows(page));
  const marks = roster.ids.map(
    (id, row) =>
      (radius[row] > MAX_FOOT_RADIUS ? Mark.mounted : 0) |
      (chosen.size > 0 && !chosen.has(row) ? Mark.dimmed : 0) |
      (id === explanation?.unit ? Mark.selected : 0),
  );
  for (const { row } of organisation.peers) {
    if (row !== null && (organisation.peers.length <= MAX_MARKED || chosen.has(row))) marks[row] |= Mark.own;
  }
  return { colours, marks };
}

function centreOf(rows: number[], { x, y }: Places): Vec {
  const mean = (column: Float32Array): number =>
    rows.reduce((sum, row) => sum + column[row], 0) / rows.length;
  return { x: mean(x), y: mean(y) };
}

/** Just above a squad, but not above a straggler. */
function topOf(rows: number[], places: Places, axes: Axes): Vec {
  const { x, y } = centreOf(rows, places);
  const up = axes === "yUp" ? 1 : -1;
  return {
    x,
    y: y + up * Math.min(MAX_LABEL_OFFSET, Math.max(...rows.map((row) => up * (places.y[row] - y)))),
  };
}

function pathsOf(page: InspectorPage, places: Places): BattlefieldScene["paths"] {
  const paths = new Map(page.display.paths.map(({ squad, points }) => [squad, points]));
  const squads = page.choices.selection.kind === "battle" ? page.display.organisation.squads : squadsOf(page);
  return squads.flatMap(({ id, side, owner, rows }) => {
    const path = paths.get(id);
    if (!path || rows.length === 0) return [];
    // A live battle's paths are read seldom, so the squad may have passed their first points.
    const centre = centreOf(rows, places);
    const gaps = path.slice(0, -1).map((point) => distance(point, centre));
    const ahead = path.slice(gaps.indexOf(Math.min(...gaps)) + 1);
    return { points: [centre, ...ahead], colour: colourOf(page, side, owner) };
  });
}

function teleportsOf({ entries, display: { tick, setting } }: InspectorPage): BattlefieldScene["teleports"] {
  const since = entries.findLastIndex((entry) => entry.tick <= tick - TELEPORT_TRAIL * setting.tickRate);
  return entries
    .slice(since + 1)
    .flatMap((entry) =>
      entry.type === "unit.teleported" && entry.tick <= tick ? { ...entry, colour: NEUTRAL } : [],
    );
}

/** The selection is always named, and first, so that no other name hides it. */
function labelsOf(page: InspectorPage, places: Places, namesAll: boolean): BattlefieldScene["labels"] {
  const chosen = page.choices.selection.kind === "formation" ? [] : squadsOf(page);
  return [...chosen, ...(namesAll ? page.display.organisation.squads : [])]
    .filter(({ rows }) => rows.length > 0)
    .map(({ id, side, owner, rows }) => ({
      at: topOf(rows, places, page.display.setting.axes),
      text: id,
      colour: colourOf(page, side, owner),
    }));
}
