import { html, nothing, type TemplateResult } from "lit-html";
import type { SquadOrders } from "../../hosts/client/index.ts";
import type { Order } from "../../model/orders.ts";
import { inWords, squadsOf, type PlayerPage } from "./page.ts";

/** An order, or with "steer" a wait for the click that says where. */
type Item = [label: string, order: Order | "steer"];

const SHAPES = ["line", "shieldWall", "loose", "circle", "square", "wedge", "column", "scatter"];

type Menu = [title: string, items: Item[]];

const MENUS: Menu[] = [
  [
    "Movement",
    [
      ["Charge", { type: "charge" }],
      ["Advance", { type: "advance" }],
      ["Fall back", { type: "fallBack" }],
      ["Stop", { type: "stop" }],
      ["Retreat", { type: "retreat" }],
      ["Follow me", { type: "follow" }],
      ["Walk there myself", "steer"],
      ["Rejoin the ranks", { type: "steer", to: null }],
    ],
  ],
  ["Formation", SHAPES.map((shape) => [inWords(shape), { type: "shape", shape }])],
  [
    "Tactics",
    [
      ["Face the enemy", { type: "face", facing: "enemy" }],
      ["Fire at will", { type: "fire", allowed: true }],
      ["Hold fire", { type: "fire", allowed: false }],
      ["Mount", { type: "mount", mounted: true }],
      ["Dismount", { type: "mount", mounted: false }],
      ["Hand to the AI", { type: "delegate", on: true }],
      ["Take command", { type: "delegate", on: false }],
    ],
  ],
];

/** The host's own orders have a menu, of those that can be given as they are. */
function menusOf({ client }: PlayerPage): Menu[] {
  const items = client.hostOrders.flatMap(({ name, needsFields }): Item[] =>
    needsFields ? [] : [[inWords(name), { type: name } as Order]],
  );
  return items.length > 0 ? [...MENUS, ["Special", items]] : MENUS;
}

function isRepeat(order: Order | "steer", shape: string, orders: SquadOrders | undefined): boolean {
  if (order === "steer") return false;
  if (order.type === "shape") return order.shape === shape;
  if (order.type === "fire") return order.allowed === orders?.mayFire;
  if (order.type === "delegate") return order.on === orders?.delegated;
  return order.type === orders?.order?.type;
}

function choose(page: PlayerPage, [, order]: Item, queue: boolean): void {
  page.change({ menu: null, isSteering: order === "steer" });
  if (order !== "steer") page.order(queue && order.type !== "steer" ? { ...order, queue } : order);
}

/** F1 to F4 open a menu. In an open one, a digit or the function key of that number gives the order. */
export function pressMenuKey(page: PlayerPage, { code, shiftKey }: KeyboardEvent): boolean {
  const { menu } = page.screen;
  const index = Number(/^(?:F|Digit|Numpad)([1-9])$/.exec(code)?.[1]) - 1;
  const item = menu === null ? undefined : menusOf(page)[menu][1][index];
  if (item) choose(page, item, shiftKey);
  else if (menu === null && menusOf(page)[index]) page.change({ menu: index });
  else return false;
  return true;
}

function openMenu(page: PlayerPage, items: Item[]): TemplateResult {
  const [squad] = squadsOf(page.client);
  const orders = squad && page.client.mirror.orders.get(squad.id);
  return html`<div class="panel menu" role="menu">
    ${items.map(
      (item, index) =>
        html`<button
          role="menuitem"
          aria-current=${isRepeat(item[1], squad?.shape, orders)}
          @click=${({ shiftKey }: MouseEvent) => choose(page, item, shiftKey)}
        >
          ${index < 9 ? html`<kbd>${index + 1}</kbd>` : nothing}${item[0]}
        </button>`,
    )}
  </div>`;
}

/** The menus of orders. */
export function menus(page: PlayerPage): TemplateResult {
  const { menu } = page.screen;
  return html`<nav class="menus" aria-label="Orders">
    ${menusOf(page).map(
      ([title, items], index) =>
        html`<div>
          ${menu === index ? openMenu(page, items) : nothing}
          <button
            class="panel"
            aria-expanded=${menu === index}
            @click=${() => page.change({ menu: menu === index ? null : index })}
          >
            <kbd>F${index + 1}</kbd>${title}
          </button>
        </div>`,
    )}
  </nav>`;
}
