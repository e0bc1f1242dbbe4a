import { InputError } from "../../model/input-error.ts";
import { quote } from "../../model/text.ts";
import { checkSize, type GridMap } from "./grid-map.ts";
import { nonEmptyLines } from "./lines.ts";
import type { MovingAiOptions } from "./options.ts";

/** A grid in the format of the Moving AI path-finding benchmarks. */
export function readMovingAi(text: string, { cellSize = 1, speeds }: MovingAiOptions): GridMap {
  const lines = nonEmptyLines(text);
  const { width, height } = readHeader(lines);
  const rows: string[] = [];
  for (const { line, number } of lines) {
    if (rows.length === height) {
      throw new InputError(`Line ${number}: there are more rows than the header's height of ${height}`);
    }
    const stranger = /[^.GS@OTW]/u.exec(line);
    if (stranger) {
      throw new InputError(
        `Line ${number}: ${quote(stranger[0])} is not a cell: use . G or S for ground, and @ O T or W for walls`,
      );
    }
    if (line.length !== width) {
      throw new InputError(
        `Line ${number}: the row has ${line.length} cells but the header's width is ${width}: it is ragged or cut short`,
      );
    }
    rows.push(line.replace(/[GS]/g, (ground) => (speeds?.[ground] === undefined ? "." : ground)));
  }
  if (rows.length < height) {
    throw new InputError(
      `The map is cut short: it has ${rows.length} rows but the header's height is ${height}`,
    );
  }
  return { rows, cellSize, speeds };
}

function readHeader(lines: ReturnType<typeof nonEmptyLines>): { width: number; height: number } {
  const size = { width: 0, height: 0 };
  for (let next = lines.next(); !next.done; next = lines.next()) {
    const { line, number } = next.value;
    const [key, value, extra] = line.toLowerCase().split(/\s+/, 3);
    if (key === "width" || key === "height") {
      if (!/^0*[1-9]\d*$/.test(value) || extra) {
        throw new InputError(`Line ${number}: ${key} must be a whole number from 1`);
      }
      size[key] = Number(value);
    } else if (key === "map" && size.width > 0 && size.height > 0) {
      checkSize(size.width, size.height);
      return size;
    } else if (key !== "type") {
      throw new InputError(
        `Line ${number}: found ${quote(line)}, but a Moving AI map begins with the lines "type octile", "height N", "width N" and "map"`,
      );
    }
  }
  throw new InputError('The map is cut short: its header must end with the line "map"');
}
