import type { Handlers } from "../../actors/feature.ts";
import type { Needs } from "../../actors/world.ts";
import { accept, noSuch } from "../../model/result.ts";
import { printable } from "../../model/text.ts";

/** The host's own lines in the battle's chat and log. */
export const messageHandlers = ({ peers, log, publish }: Needs<"peers" | "log" | "publish">): Handlers => ({
  chat({ message, to = null }) {
    if (to !== null && !peers.get(to)) return noSuch("peer", to);
    publish({ type: "chat", to, message: printable(message) });
    return accept();
  },
  log({ level, message }) {
    if (level === "error") log.error(message);
    else log[level]("Host", message);
    return accept();
  },
});
