import { handed } from "../../model/axes.ts";
import type { Request } from "../../model/requests.ts";
import { advance, mean, toGround, type Pose, type Vec } from "../../model/vec.ts";
import type { Step } from "./schema.ts";
import type { ScenarioBattle } from "./scenario-battle.ts";

/** What `count` and `each` fill in. */
export const PLACEHOLDER = /\$(?:n|peer|squad)(?![a-z])/g;

const ORIGIN = { x: 0, y: 0 };

/** The requests that a step stands for. Each is worked out once the one before it has been made. */
export function* expand(step: Step, battle: ScenarioBattle): Generator<Request> {
  for (const [index, placeholders] of copiesOf(step, battle).entries()) {
    let request = (placeholders ? fillIn(step.request, placeholders) : step.request) as Request;
    if (step.shift) request = shifted(request, step.shift, index);
    yield step.relative ? fromOwnPose(request, battle) : request;
  }
}

type Placeholders = { $n: number; $peer?: string | null; $squad?: string };

function copiesOf({ count, each, side }: Step, battle: ScenarioBattle): (Placeholders | undefined)[] {
  if (count) return Array.from({ length: count }, (_, index) => ({ $n: index + 1 }));
  if (each === "squad")
    return battle
      .squads({ side })
      .map(({ id, owner }, index) => ({ $n: index + 1, $squad: id, $peer: owner }));
  if (each === undefined) return [undefined];
  return battle
    .peers()
    .filter((peer) => (side ?? peer.side) === peer.side && peer.squads.length > 0)
    .filter((peer) => !peer.ai && peer.state !== "disconnected")
    .map(({ id, squads }, index) => ({ $n: index + 1, $peer: id, $squad: squads[0] }));
}

function fillIn(value: unknown, placeholders: Placeholders): unknown {
  if (typeof value === "string")
    return value.replace(PLACEHOLDER, (word) => String(placeholders[word as keyof Placeholders] ?? word));
  if (Array.isArray(value)) return value.map((item) => fillIn(item, placeholders));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, fillIn(item, placeholders)]));
}

function shifted(request: Request, shift: Vec, times: number): Request {
  if ("at" in request && request.at) return { ...request, at: advance(request.at, shift, times) };
  if (!("order" in request && "to" in request.order && request.order.to)) return request;
  return { ...request, order: { ...request.order, to: advance(request.order.to, shift, times) } };
}

function fromOwnPose(request: Request, battle: ScenarioBattle): Request {
  if (request.type !== "order" && request.type !== "command") return request;
  const pose = poseOf(request, battle);
  // With nobody to address, the battle refuses the request and says why.
  if (!pose) return request;
  const { axes } = battle.settings;
  const order = { ...request.order };
  if ("to" in order && order.to) order.to = toGround(pose, handed(axes, order.to));
  if ("facing" in order && typeof order.facing === "object")
    order.facing = toGround({ at: ORIGIN, facing: pose.facing }, handed(axes, order.facing));
  return { ...request, order };
}

/** The middle of the squads that a request addresses, facing as the first does. */
function poseOf(request: Request & { type: "order" | "command" }, battle: ScenarioBattle): Pose | undefined {
  const formation = request.type === "order" ? request.order.formation : request.formation;
  const ids =
    request.type === "order"
      ? (request.order.squads ?? battle.peer(request.peer)?.squads ?? [])
      : request.squad && [request.squad];
  const squads = (ids ? ids.flatMap((id) => battle.squad(id) ?? []) : battle.squads()).filter(
    (squad) => (formation ?? squad.formation) === squad.formation,
  );
  return squads[0] && { at: mean(squads.map((squad) => squad.centre)), facing: squads[0].facing };
}
