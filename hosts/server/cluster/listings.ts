import type { MatchMakerDriver } from "@colyseus/core";

/**
 * Colyseus lets any copy of a room write or remove its listing. This drops the writes of a copy whose room has
 * passed to another process, which would send players to the wrong one.
 */
export function guardListings<Driver extends MatchMakerDriver>(
  driver: Driver,
  isHeldElsewhere: (room: string) => Promise<boolean>,
): Driver {
  const guarded =
    <Rest extends unknown[], Room extends string | { roomId: string }>(
      write: (room: Room, ...rest: Rest) => boolean | Promise<boolean>,
    ) =>
    async (room: Room, ...rest: Rest): Promise<boolean> => {
      try {
        if (await isHeldElsewhere(typeof room === "string" ? room : room.roomId)) return false;
        return await write.call(driver, room, ...rest);
      } catch {
        // Commands wait while Redis is away, so this is a shutdown. Colyseus would leave the rejection unhandled.
        return false;
      }
    };
  const { persist, update, remove } = driver;
  return Object.assign(driver, {
    persist: guarded(persist),
    update: guarded(update),
    remove: guarded(remove),
  });
}
