import { mkdir } from "node:fs/promises";
import { destination, pino } from "pino";
import { wireOptionsSchema } from "../../../formats/wire/feed-options.ts";
import { InputError } from "../../../model/input-error.ts";
import { readOrThrow } from "../../../model/problems.ts";
import { printable } from "../../../model/text.ts";
import { importSetupModule } from "../../cli/setup.ts";
import { loadScenario } from "../../node/index.ts";
import { MatchRecorder } from "./match-recorder.ts";
import { scenarioRoom } from "./scenario-room.ts";
import { startServer } from "./start-server.ts";

export type ServeOptions = {
  port: number;
  host: string;
  redis?: string;
  publicUrl?: string;
  origin?: string[];
  proxies?: number;
  metricsFrom?: string[];
  ai: boolean;
  sight?: number;
  quorum?: number;
  seats?: number;
  maxRooms?: number;
  record?: string;
  seed?: number;
  map?: string;
  setup?: string;
};

/** Bytes. */
const MAX_UNWRITTEN_LOG = 1024 * 1024;

const makeFolder = (path: string): Promise<unknown> =>
  mkdir(path, { recursive: true }).catch(({ code }: NodeJS.ErrnoException) => {
    throw new InputError(`${printable(path)}: This cannot be made a folder (${code}); give --record another`);
  });

/** Serves a scenario until the process is told to stop. Its URL goes to standard output, and its log to standard error. */
export async function serveScenario(source: string, options: ServeOptions): Promise<void> {
  const { quorum, maxRooms, proxies, origin: origins = [] } = options;
  if (options.record !== undefined) await makeFolder(options.record);
  // On a full disk the log loses lines, and play goes on.
  const log = pino(
    destination({ dest: 2, sync: true, maxLength: MAX_UNWRITTEN_LOG }).on("error", () => undefined),
  );
  const recorder = options.record === undefined ? undefined : new MatchRecorder(options.record, log);
  const { default: registry = {}, terrain, feed = {} } = await importSetupModule(options.setup);
  const scenario = await loadScenario(source, { ...options, registry });
  const wire = readOrThrow(wireOptionsSchema, feed, "feed");
  const room = scenarioRoom(scenario, { registry, terrain }, { ai: options.ai, recorder }, log);
  const server = await startServer(
    {
      ...room,
      ...wire,
      sight: options.sight ?? wire.sight,
      seats: options.seats ?? room.seats,
      quorum,
      maxRooms,
      proxies,
    },
    { ...options, origins, recorder, log },
  );
  // Colyseus does not catch the failures of some Redis commands, and one that fails must not end every battle.
  process.on("unhandledRejection", (error) => log.error({ err: error }, "unhandled rejection"));
  log.info({ url: server.url, scenario: source }, "listening");
  console.log(`Play at ${server.url}\nCtrl-C stops the server.`);

  const signal = await new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
  log.info({ signal }, "shutting down");
  await server.close();
  // Colyseus's timers for seats that were never taken would hold the process for some seconds more.
  process.exit(0);
}
