import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { Duplex } from "node:stream";
import { CHANNEL, type Catalogue, type Outcome, type Trial } from "./protocol.ts";

const VITEST = ["node_modules/vitest/vitest.mjs", "run", "--config", "scripts/mutate/vitest.config.ts"];

/** A Vitest process that has loaded every test, and runs one at a time on request. */
export class WorkerProcess {
  private readonly child = spawn(process.execPath, VITEST, { stdio: ["ignore", "ignore", "pipe", "pipe"] });
  private readonly channel = this.child.stdio[CHANNEL] as Duplex;
  private readonly lines = createInterface(this.channel)[Symbol.asyncIterator]();
  private errors = "";

  readonly catalogue = this.read<Catalogue>().then((catalogue) => {
    if (!catalogue) throw new Error(`The tests did not load\n${this.errors}`);
    return catalogue;
  });

  constructor() {
    this.child.stderr?.on("data", (text) => (this.errors = `${this.errors}${text}`.slice(-10_000)));
  }

  /** Undefined if the test outlasts `limit` milliseconds or runs out of memory. The process is then gone. */
  async run(trial: Trial, limit: number): Promise<Outcome | undefined> {
    await this.catalogue;
    const timer = setTimeout(() => this.stop(), limit);
    this.channel.write(`${JSON.stringify(trial)}\n`);
    return this.read<Outcome>().finally(() => clearTimeout(timer));
  }

  stop(): void {
    this.child.kill("SIGKILL");
  }

  private async read<Message>(): Promise<Message | undefined> {
    const { done, value } = await this.lines.next();
    return done ? undefined : JSON.parse(value);
  }
}
