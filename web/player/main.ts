import { render } from "lit-html";
import type { BattleClient, SeenUnit } from "../../hosts/client/index.ts";
import type { BattleEvent } from "../../model/events.ts";
import { advance, direction, distance } from "../../model/vec.ts";
import { createBattlefield, type Battlefield, type Click } from "../battlefield/index.ts";
import { disconnectedDialog } from "./dialogs.ts";
import { placeLines } from "./line-drag.ts";
import { pressMenuKey } from "./menus.ts";
import { inWords, selfOf, type ChatLine, type PlayerPage, type ScreenState } from "./page.ts";
import { panels } from "./panels.ts";
import { boxAround, centreOf, ownUnits, sceneOf } from "./scene.ts";
import { takeSeat } from "./seat.ts";
import { relationTo } from "./sides.ts";

const CHAT_LINES = 6;
/** Metres of ground shown round the player's troops, and ahead of them. */
const VIEW_MARGIN = 22;
const VIEW_AHEAD = 45;

const overlay = document.getElementById("panels") as HTMLElement;

const RELATION_TEXT = { ally: "allies", neutral: "at peace", enemy: "enemies" };

function chatLineOf(event: BattleEvent): ChatLine | undefined {
  if (event.type === "chat") return { text: event.message, tone: event.to === null ? "news" : "private" };
  if (event.type === "round.began") return { text: `Round ${event.round} begins.`, tone: "news" };
  if (event.type === "flag.taken") return { text: `The ${event.side} side takes a flag.`, tone: "news" };
  if (event.type === "relation.changed")
    return {
      text: `${inWords(event.a)} and ${inWords(event.b)} are now ${RELATION_TEXT[event.relation]}.`,
      tone: "news",
    };
  if (event.type === "peer.tookOver")
    return { text: "You fell, and fight on as one of your troops.", tone: "private" };
  if (event.type === "squad.blocked") return { text: "Your troops can get no nearer.", tone: "refusal" };
}

function look(field: Battlefield, client: BattleClient, at: "troops" | "field"): void {
  const units = client.mirror.units();
  const all = at === "troops" ? ownUnits(client, units) : [];
  const body = all.find(({ id }) => id === selfOf(client)?.unit);
  // A companion who stays back, far behind, is no reason to zoom out.
  const near = all.filter(({ position }) => body && distance(position, body.position) < VIEW_AHEAD);
  const own = 2 * near.length > all.length ? near : all;
  if (own.length > 0) {
    const ahead = advance(
      centreOf(own),
      direction(centreOf(own), centreOf(units), { x: 0, y: 0 }),
      VIEW_AHEAD,
    );
    field.fit(boxAround([...own.map(({ position }) => position), ahead], VIEW_MARGIN));
  } else if (units.length > 0) {
    field.fit(
      boxAround(
        units.map(({ position }) => position),
        VIEW_MARGIN,
      ),
    );
  } else if (client.ground) {
    const { origin, columns, rows, cellSize } = client.ground;
    field.fit({ min: origin, max: { x: origin.x + columns * cellSize, y: origin.y + rows * cellSize } });
  }
}

function click(page: PlayerPage, { at, button, shiftKey }: Click, unit: SeenUnit | undefined): void {
  const self = selfOf(page.client);
  if (!self || button === "middle") return;
  const walks = page.screen.isSteering || self.state === "inRanks";
  const target = unit && relationTo(page.client, unit.side) === "enemy" ? unit.squad : null;
  if (walks) page.order({ type: "steer", to: at });
  else if (target === null) page.order({ type: "move", to: at, queue: shiftKey });
  else page.order({ type: button === "left" ? "charge" : "advance", target, queue: shiftKey });
  page.change({ menu: null, isSteering: false });
}

function press(page: PlayerPage, event: KeyboardEvent): void {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || page.screen.isChoosing) return;
  if (event.key === "Escape") page.change({ menu: null, isSteering: false });
  else if (event.key.toLowerCase() === "t") page.look("troops");
  else if (event.key.toLowerCase() === "m") page.look("field");
  else if (selfOf(page.client) && pressMenuKey(page, event)) event.preventDefault();
}

// Not at the top level: the renderer's own chunks import this one, and would wait for it for ever.
async function start(): Promise<void> {
  let drawn: SeenUnit[] = [];
  const field = await createBattlefield(document.getElementById("field") as HTMLElement, {
    dragButton: "left",
    onDrag: (drag) => placeLine(drag),
    onClick: (at) => click(page, at, at.unit === null ? undefined : drawn[at.unit]),
  });
  const { client, isBack } = await takeSeat();
  const screen: ScreenState = {
    link: { state: "connected" },
    chat: [],
    isChoosing: !isBack || (client.mirror.status?.state === "lobby" && !selfOf(client)),
    menu: null,
    isSteering: false,
  };
  const page: PlayerPage = {
    client,
    screen,
    change(changes) {
      Object.assign(screen, changes);
      render(panels(page), overlay);
    },
    say: (text, tone) => page.change({ chat: [...screen.chat, { text, tone }].slice(-CHAT_LINES) }),
    order: (order) =>
      void client.order(order).then((result) => result.ok || page.say(result.message, "refusal")),
    look: (at) => look(field, client, at),
  };
  const placeLine = placeLines(page, (ghost) => field.show({ ghost }));

  // The view turns to the player's troops whenever they get new ones.
  let subject: string | undefined;
  function refresh(): void {
    const { state, match } = client.mirror.status ?? {};
    const self = selfOf(client);
    const now = JSON.stringify([
      state === "lobby" || state === "spawning",
      match?.round,
      self?.side,
      self?.squads[0],
      self?.state === "placing",
    ]);
    if (now !== subject) page.look("troops");
    subject = now;
    page.change({});
  }

  function draw(now: number): void {
    drawn = client.mirror.units(now);
    field.show(sceneOf(client, drawn));
    if (screen.link.state !== "closed") requestAnimationFrame(draw);
  }

  field.show({ axes: client.axes, ground: client.ground });
  client.link$.subscribe((link) => page.change({ link }));
  client.frames$.subscribe(refresh);
  client.events$.subscribe((event) => {
    const line = chatLineOf(event);
    if (line) page.say(line.text, line.tone);
  });
  addEventListener("keydown", (event) => press(page, event));
  refresh();
  draw(performance.now());
}

start().catch((error: Error) => render(disconnectedDialog(error.message), overlay));
