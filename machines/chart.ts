/** An event as an actor hears it: stamped with the battle's tick, from which deadlines are counted. */
export type Timed<Event> = Event & { tick: number };

/** Absolute ticks, by the event that the actor is sent when each comes. A chart keeps them in `context.deadlines`. */
export type DeadlineTicks<Event extends string> = Partial<Record<Event, number | null>>;
