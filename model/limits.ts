/** What a battle refuses to go past. */
export const LIMITS = {
  units: 200_000,
  members: 1_000,
  peers: 1_000,
  /** Metres from the origin, on each axis. */
  coordinate: 10_000,
  /** Characters in an id or a name. */
  name: 64,
  /** Characters in a line that the host writes to the chat or the log. */
  message: 1_000,
  queuedOrders: 32,
  /** A peer's orders at once, and again each second of battle time. */
  peerOrders: 20,
  /** On one squad, and on one unit. */
  modifiers: 100,
  /** On one squad. */
  behaviours: 8,
  /** Orders, signals and changes of control from one behaviour in one tick. */
  behaviourActs: 200,
  /** Deadlines that a host's machine keeps at once; and a behaviour's modifiers and watches. */
  effects: 2_000,
  /** Requests that a host's mode makes after one tick or request, and how long a chain of answers they may form. */
  modeRequests: 10_000,
  modeRounds: 100,
  obstacles: 1_000,
  /** Corners of one obstacle. */
  polygonPoints: 256,
  tasks: 1_000,
  /** In each part of the registry, such as `troops`. */
  registryEntries: 256,
  /** Pairs of sides that are not enemies. */
  relations: 10_000,
  /** A troop's health, and the damage of one hit, in foot soldiers. */
  health: 1_000_000,
  /** A host's data on one unit or squad: characters as JSON, and levels of nesting. */
  dataCharacters: 16_384,
  dataDepth: 32,
  /** Cells along each side of a grid map. */
  gridSide: 4_096,
  /** A map or a scenario, unpacked. */
  fileBytes: 64 * 1024 * 1024,
} as const;
