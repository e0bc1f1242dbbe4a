export type { Mesh } from "../../formats/maps/mesh/mesh.ts";
export type { MeshOptions, TiledOptions } from "../../formats/maps/options.ts";
export { meshTerrain } from "./mesh-terrain.ts";
export { tiledTerrain, type TiledFiles } from "./tiled-terrain.ts";
