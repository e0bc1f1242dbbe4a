import { guardInput } from "../../features/behaviours/built-in/guard.ts";
import { moraleInput } from "../../features/behaviours/built-in/morale.ts";
import { patrolInput } from "../../features/behaviours/built-in/patrol.ts";
import { skirmishInput } from "../../features/behaviours/built-in/skirmish.ts";
import { definitionSchema } from "../../model/definition.ts";
import { EVENTS } from "../../model/event-types.ts";
import { LIMITS } from "../../model/limits.ts";
import { orderSchema } from "../../model/orders.ts";
import { requestSchema } from "../../model/requests.ts";
import type { Reason } from "../../model/result.ts";
import { settingsSchema } from "../../model/settings.ts";
import { troopSchema } from "../../model/troops.ts";
import { fieldTable, firstOption, jsonOf, table, variantSections } from "./schemas.ts";
import { ENTRIES, entryTable, eventFields, memberTable } from "./types.ts";

// Each of these is a Record over a type, so the compiler asks for a line when the type grows.
const REASONS: Record<Reason, string> = {
  invalid: "The request is malformed, or cannot work as it is written.",
  unknown: "Nothing has that id.",
  notOwner: "A peer named a squad, or a formation, in which they command nothing.",
  noAuthority: "The peer or unit may not do that at its rank.",
  sharedFormation: "A command was for a formation that holds captains' squads.",
  rateLimited: "The peer has given too many orders.",
  overCapacity: "The squad, the role or the ground has no room.",
  overLimit: "It would pass one of the limits above.",
  wrongState: "It cannot be done just now.",
};

const LIMIT_MEANINGS: Record<keyof typeof LIMITS, string> = {
  units: "Units in a battle, with those yet to spawn",
  members: "Members in a squad",
  peers: "Peers in a battle, with spectators",
  coordinate: "Metres from the origin, on each axis",
  name: "Characters in an id or a name",
  message: "Characters in a line that the host writes to the chat or the log",
  queuedOrders: "Queued orders for a squad",
  peerOrders: "A peer's orders at once, and again each second of battle time",
  modifiers: "Modifiers on one squad, and on one unit",
  behaviours: "Behaviours on one squad",
  behaviourActs: "Orders, signals and changes of control from one behaviour in one tick",
  effects: "Deadlines of one behaviour, order or mode; and the modifiers and watches of one behaviour",
  modeRequests: "Requests from a host's mode after one tick or request",
  modeRounds: "Times in a row that a mode may answer the events of its own requests",
  obstacles: "Obstacles in a battle",
  polygonPoints: "Corners of one obstacle",
  tasks: "Tasks in a battle",
  registryEntries: "Entries in each part of the registry, such as `troops`",
  relations: "Pairs of sides that are allies or neutrals",
  health: "A troop's health, and the damage of one hit, in foot soldiers",
  dataCharacters: "Characters of a host's data on one unit or squad, as JSON",
  dataDepth: "Levels of nesting in that data",
  gridSide: "Cells along each side of a grid map",
  fileBytes: "Bytes of a map or a scenario, unpacked",
};

const orders = jsonOf(orderSchema);
const views = [
  "UnitView",
  "IntentView",
  "SquadView",
  "FormationView",
  "PeerView",
  "MatchView",
  "ModeView",
  "Query",
  "Bulk",
];
const fields = eventFields();

/** The text of each page of docs/reference. */
export const PAGES: Record<string, string[]> = {
  api: [
    "# API",
    "Positions are metres on a plane, and a facing is a unit vector. A request returns `{ ok: true, … }`, or `{ ok: false, reason, message }` and changes nothing. Views are copies.",
    "## `Battle`",
    memberTable("Battle"),
    ...views.flatMap((view) => [`## \`${view}\``, memberTable(view)]),
    ...ENTRIES.flatMap(([entry, file]) => [`## Exports of \`${entry}\``, entryTable(file)]),
  ],
  requests: [
    "# Requests",
    "Each is a method of `Battle`, and plain data with a `type` for `battle.request()`, scenarios and recordings.",
    variantSections(jsonOf(requestSchema)),
  ],
  orders: [
    "# Orders",
    "The host gives an order with `command`, and a player with `order`. [Orders and movement](../movement.md) says how they are carried out. Any but `steer` may have these fields:",
    fieldTable(firstOption(orders, "stop"), ["type"]),
    variantSections(orders, ["queue", "squads", "formation"]),
  ],
  events: [
    "# Events",
    "Every event has a `type` and a `tick`. Read them from `battle.events$`, or one type with `battle.on`.",
    table(
      ["Type", "Fields", "Meaning"],
      Object.entries(EVENTS).map(([type, meaning]) => [`\`${type}\``, fields.get(type) ?? "", meaning]),
    ),
  ],
  settings: [
    "# Settings",
    "`createBattle` takes these, besides `terrain`, `registry` and `inspect`. A scenario has them under `settings`.",
    fieldTable(jsonOf(settingsSchema)),
    "## A troop",
    "Each entry of `registry.troops`. [Troops and sides](../troops.md) has an example.",
    fieldTable(jsonOf(troopSchema)),
    "## A squad definition",
    "Each entry of `registry.definitions`. [Squads](../squads.md) has an example.",
    fieldTable(jsonOf(definitionSchema)),
    ...Object.entries({
      guard: guardInput,
      morale: moraleInput,
      patrol: patrolInput,
      skirmish: skirmishInput,
    }).flatMap(([name, input]) => [`## Input of the behaviour \`${name}\``, fieldTable(jsonOf(input))]),
  ],
  limits: [
    "# Limits and refusals",
    "Past a limit, a request is refused as `overLimit` (or `rateLimited`), and a file with an error. `LIMITS` exports them.",
    table(
      ["Limit", "Value"],
      Object.entries(LIMIT_MEANINGS).map(([key, meaning]) => [
        meaning,
        LIMITS[key as keyof typeof LIMITS].toLocaleString("en"),
      ]),
    ),
    "## Reasons for a refusal",
    table(
      ["Reason", "Meaning"],
      Object.entries(REASONS).map(([reason, meaning]) => [`\`${reason}\``, meaning]),
    ),
  ],
};
