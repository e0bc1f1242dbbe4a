import type { ActorRefLike, InspectionEvent } from "xstate";
import { BATTLE } from "../actors/battle.ts";
import type { News } from "../actors/news.ts";
import type { World } from "../actors/world.ts";
import type { IssuedOrder } from "../model/orders.ts";
import { findActor } from "./watching.ts";

/** The actor that news is of, which counts as the sender of the events that it leads to. */
export function sourceOf(world: World, news: News): ActorRefLike | undefined {
  const { squad, peer } = (news.type === "event" ? news.event : news) as { squad?: string; peer?: string };
  return world.squads.actor(squad ?? "") ?? world.peers.actor(peer ?? "");
}

function giverOf(
  world: World,
  squad: string,
  { peer, behaviour, partOf }: IssuedOrder,
): ActorRefLike | undefined {
  if (partOf !== undefined) return findActor(world, "order", squad);
  if (behaviour !== undefined) return findActor(world, "behaviour", squad, behaviour);
  return world.peers.actor(peer ?? "");
}

/**
 * Names an event's sender for an inspector. XState knows of none, since each actor is a root and the wiring passes
 * effects on. The battle's actor stands for the host, the clock and the field.
 */
export function withSender(world: World, inspected: InspectionEvent): InspectionEvent {
  if (inspected.type !== "@xstate.event" || inspected.sourceRef) return inspected;
  const { event, actorRef } = inspected;
  const squad = event.type === "ORDER" ? actorRef.getSnapshot().context?.id : undefined;
  const giver = world.squads.actor(squad) === actorRef ? giverOf(world, squad, event.issued) : undefined;
  return { ...inspected, sourceRef: giver ?? world.acting.actor ?? world.battle.actor(BATTLE) };
}
