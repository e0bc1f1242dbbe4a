import { fields } from "./values.ts";

export const combatFigures = fields({});
