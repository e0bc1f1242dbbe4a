import { isIP } from "node:net";
import { InvalidArgumentError, type Command } from "commander";
import { checkPackages, FOR_REDIS, FOR_SERVE } from "../server/packages.ts";
import type { ServeOptions } from "../server/serve/serve-scenario.ts";
import { portOption, seedOption, setupOption, wholeNumber } from "./options.ts";

function webAddress(text: string): string {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return text;
  throw new InvalidArgumentError("Give a URL such as https://play.example.com.");
}

function addressRange(text: string): string {
  const [, address = "", bits = 0] = /^([^/]+)(?:\/(\d+))?$/.exec(text) ?? [];
  if (isIP(address) && Number(bits) <= (isIP(address) === 4 ? 32 : 128)) return text;
  throw new InvalidArgumentError("Give an address or a range, such as 10.0.0.5 or 10.0.0.0/8.");
}

function metres(text: string): number {
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a distance in metres, such as 60.");
}

export function addCommand(program: Command): void {
  program
    .command("serve")
    .description("host battles for players in their browsers")
    .argument("[scenario]", "a YAML or JSON file, or the name of a bundled scenario", "captain-20v20")
    .addOption(portOption(2567))
    .option("--host <address>", "the address to listen on; 0.0.0.0 lets other machines in", "127.0.0.1")
    .option("--redis <url>", "share rooms and checkpoints with other processes")
    .option(
      "--public-url <url>",
      "where clients reach this one process, if not at its host and port",
      webAddress,
    )
    .option(
      "--origin <url>",
      "another address of the page, such as a load balancer's; may be repeated",
      (text, earlier: string[] = []) => [...earlier, webAddress(text)],
    )
    .option("--proxies <n>", "proxies in front that add to X-Forwarded-For (default: 0)", wholeNumber(0))
    .option(
      "--metrics-from <range>",
      "an IP address or range, besides this machine, that may read /metrics; may be repeated",
      (text, earlier: string[] = []) => [...earlier, addressRange(text)],
    )
    .option("--quorum <n>", "clients that a lobby waits for (default: 1)", wholeNumber(1))
    .option(
      "--seats <n>",
      "players and spectators in a room (default: 64, or more for a larger team cap)",
      wholeNumber(1),
    )
    .option("--max-rooms <n>", "rooms in this process (default: 8)", wholeNumber(1))
    .option("--sight <metres>", "fog of war: how far a side's units see (default: no fog)", metres)
    .option("--no-ai", "leave empty places empty")
    .option("--record <folder>", "write a recording of each match there")
    .addOption(seedOption())
    .option("--map <file>", "in place of the scenario's map")
    .addOption(setupOption())
    .action(async (source: string, options: ServeOptions) => {
      checkPackages(options.redis === undefined ? FOR_SERVE : [...FOR_SERVE, ...FOR_REDIS]);
      await (await import("../server/serve/serve-scenario.ts")).serveScenario(source, options);
    });
}
