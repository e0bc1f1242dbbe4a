/** Seconds. A tick at 60 a second has 0.0167. */
const BOUNDS = [0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.0167, 0.05, 0.25, Infinity];

const heading = (name: string, type: string, help: string): string[] => [
  `# HELP musterline_${name} ${help}`,
  `# TYPE musterline_${name} ${type}`,
];

class Histogram {
  /** Seconds in all. */
  sum = 0;
  private readonly counts = BOUNDS.map(() => 0);

  /** `since` is from `performance.now()`. */
  observe(since: number): void {
    const seconds = (performance.now() - since) / 1000;
    this.sum += seconds;
    this.counts[BOUNDS.findIndex((bound) => seconds <= bound)]++;
  }

  lines(name: string, help: string): string[] {
    let count = 0;
    return [
      ...heading(name, "histogram", help),
      ...BOUNDS.map(
        (bound, index) =>
          `musterline_${name}_bucket{le="${bound === Infinity ? "+Inf" : bound}"} ${(count += this.counts[index])}`,
      ),
      `musterline_${name}_sum ${this.sum}`,
      `musterline_${name}_count ${count}`,
    ];
  }
}

/** What the rooms that share it have done. */
export class Metrics {
  readonly ticks = new Histogram();
  readonly frames = new Histogram();
  rooms = 0;
  clients = 0;
  sentBytes = 0;
  droppedClients = 0;
  failedRooms = 0;

  /** In Prometheus's text format. */
  text(): string {
    const figure = (name: string, value: number, help: string): string[] => [
      ...heading(name, name.endsWith("_total") ? "counter" : "gauge", help),
      `musterline_${name} ${value}`,
    ];
    const { user, system } = process.cpuUsage();
    return [
      ...figure("cpu_seconds_total", (user + system) / 1e6, "CPU time of the whole process."),
      ...figure("memory_bytes", process.memoryUsage.rss(), "Resident memory of the whole process."),
      ...this.ticks.lines("tick_seconds", "Time to run a tick of one battle."),
      ...this.frames.lines("frame_seconds", "Time to make a frame and send it to one room's clients."),
      ...figure("rooms", this.rooms, "Rooms that are running."),
      ...figure("clients", this.clients, "Open connections."),
      ...figure("sent_bytes_total", this.sentBytes, "Bytes of frames."),
      ...figure("dropped_clients_total", this.droppedClients, "Clients dropped for misbehaving or stalling."),
      ...figure("failed_rooms_total", this.failedRooms, "Rooms that an error ended."),
      "",
    ].join("\n");
  }
}
