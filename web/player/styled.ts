import type { ElementPart } from "lit-html";
import { Directive, directive } from "lit-html/directive.js";

class Styled extends Directive {
  render(properties: Record<string, string | number>): unknown {
    return properties;
  }

  override update({ element }: ElementPart, [properties]: [Record<string, string | number>]): void {
    for (const [name, value] of Object.entries(properties))
      (element as HTMLElement).style.setProperty(`--${name}`, `${value}`);
  }
}

/** Sets an element's custom properties through the DOM. The page's Content-Security-Policy forbids a `style` attribute. */
export const styled = directive(Styled);
