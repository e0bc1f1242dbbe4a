export { createBattlefield, type Battlefield, type BattlefieldOptions } from "./battlefield.ts";
export type { Button, Click, Drag } from "./gestures.ts";
export { captainColour, cssColour, NEUTRAL, sideColour } from "./palette.ts";
export { EMPTY_SCENE, Mark, type BattlefieldScene, type UnitFrame } from "./scene.ts";
