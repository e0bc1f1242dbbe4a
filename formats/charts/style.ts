import { FONT_SIZE } from "./captions.ts";

const LIGHT = `--paper:#fff;--nest:#f6f8fa;--state:#fff;--border:#afb8c1;--line:#6e7781;--ink:#1f2328;
--soft:#59636e;--guard:#8250df;--active:#0969da;--glow:#ddf4ff;--taken:#bc4c00`;
const DARK = `--paper:#0d1117;--nest:#151b23;--state:#212830;--border:#4a5461;--line:#8b949e;--ink:#e6edf3;
--soft:#9ba6b2;--guard:#c4a2fb;--active:#58a6ff;--glow:#12335c;--taken:#ffa657`;

/**
 * The look of every drawn chart. It follows the reader's colour scheme unless the `svg` has the class `dark`
 * or `light`. The class `lit` lights an element that has `data-state` or `data-transition`.
 */
export const CHART_STYLE = `
.statechart{${LIGHT};font:${FONT_SIZE.other}px Helvetica,Arial,"Liberation Sans",sans-serif;text-rendering:geometricPrecision}
@media (prefers-color-scheme:dark){.statechart:not(.light){${DARK}}}
.statechart.dark{${DARK}}
.statechart rect{fill:var(--state);stroke:var(--border)}
.statechart .nest>rect{fill:var(--nest)}
.statechart .nest.even>rect{fill:var(--paper)}
.statechart .region>rect{stroke-dasharray:5 4}
.statechart .marker>rect{fill:none;stroke-dasharray:2 3;stroke:var(--line)}
.statechart .start>rect{fill:var(--line);stroke:none}
.statechart text{fill:var(--ink);white-space:pre}
.statechart .name{font-size:${FONT_SIZE.name}px;font-weight:700}
.statechart .note,.statechart .automatic{fill:var(--soft);font-style:italic}
.statechart .guard{fill:var(--guard)}
.statechart .shaft{fill:none;stroke:var(--line);stroke-width:1.2}
.statechart .head{fill:var(--line)}
.statechart [data-state].lit>rect{stroke:var(--active);stroke-width:2}
.statechart [data-state].lit:not(.nest)>rect{fill:var(--glow)}
.statechart [data-transition].lit text{fill:var(--taken);stroke:var(--taken);stroke-width:.4}
.statechart .lit>.shaft{stroke:var(--taken);stroke-width:2.2}
.statechart .lit>.head{fill:var(--taken)}
`;
