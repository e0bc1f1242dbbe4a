import { packRuns, unpackRuns, type Runs } from "./runs.ts";
import { seriesReader, SeriesWriter, type Series } from "./series.ts";
import { isNumbers } from "./typed-arrays.ts";

/** All the values that stand at one place in some data, such as the `side` of every unit, with each key told once. */
export type Column = {
  /** What each value is. */
  tags?: Series;
  /** The numbers among them, and the lengths of the lists. */
  numbers?: Series;
  /** The strings, less most repeats. */
  words?: string[];
  arrays?: Runs[];
  /** The items of all the lists, end to end. */
  items?: Column;
  /** The objects' fields. Each follows an earlier one, by its place counted from 1, or with 0 comes first. */
  fields?: [follows: number, key: string, values: Column][];
};

const Tag = { null: 0, false: 1, true: 2, number: 3, list: 4, array: 5, newWord: 6 } as const;

// An even tag from here is a string seen before, and an odd one an object that ends in a certain field.
const WORD = 8;
const OBJECT = 9;

const MOST_SEARCHED = 256;

type Field = {
  place: number;
  follows: number;
  key: string;
  values: Writer;
  next?: Field;
  others?: Map<string, Field>;
};

class Writer {
  private readonly tags = new SeriesWriter();
  private readonly numbers = new SeriesWriter();
  private readonly arrays: Runs[] = [];
  private readonly fields: Field[] = [];
  private readonly start: Pick<Field, "place" | "next" | "others"> = { place: 0 };
  private readonly words: string[] = [];
  private wordTags: Map<string, number> | undefined;
  private items: Writer | undefined;
  private lastWord: string | undefined;
  private lastWordTag = 0;

  add(value: unknown): void {
    if (typeof value === "string") this.tags.add(this.addWord(value));
    else if (typeof value === "number") this.tags.add(this.addNumber(value, Tag.number));
    else if (typeof value !== "object" || value === null)
      this.tags.add(value === true ? Tag.true : value === false ? Tag.false : Tag.null);
    else if (Array.isArray(value)) {
      this.tags.add(this.addNumber(value.length, Tag.list));
      for (let index = 0; index < value.length; index++) (this.items ??= new Writer()).add(value[index]);
    } else if (isNumbers(value)) {
      this.tags.add(Tag.array);
      this.arrays.push(packRuns(value));
    } else this.tags.add(this.addObject(value as Record<string, unknown>));
  }

  finish(): Column {
    const { tags, numbers, words, arrays, items, fields } = this;
    return {
      tags: tags.finish(),
      numbers: numbers.finish(),
      words: words.length > 0 ? words : undefined,
      arrays: arrays.length > 0 ? arrays : undefined,
      items: items?.finish(),
      fields:
        fields.length > 0
          ? fields.map(({ follows, key, values }) => [follows, key, values.finish()])
          : undefined,
    };
  }

  private addNumber(value: number, tag: number): number {
    this.numbers.add(value);
    return tag;
  }

  private addWord(word: string): number {
    if (word === this.lastWord) return this.lastWordTag;
    const tags = (this.wordTags ??= new Map());
    // Past so many, a column holds ids, which do not come again.
    const isSearched = this.words.length < MOST_SEARCHED;
    const known = isSearched ? tags.get(word) : undefined;
    this.lastWord = word;
    this.lastWordTag = known ?? WORD + 2 * this.words.length;
    if (known === undefined) {
      if (isSearched) tags.set(word, this.lastWordTag);
      this.words.push(word);
    }
    return known ?? Tag.newWord;
  }

  private addObject(object: Record<string, unknown>): number {
    let field = this.start;
    for (const key in object) {
      const value = object[key];
      if (value === undefined) continue;
      const next = field.next?.key === key ? field.next : this.follow(field, key);
      next.values.add(value);
      field = next;
    }
    return OBJECT + 2 * field.place;
  }

  private follow(from: Writer["start"], key: string): Field {
    let field = from.others?.get(key);
    if (field) return field;
    field = {
      place: this.fields.length + 1,
      follows: from.place,
      key,
      values: new Writer(),
      next: undefined,
      others: undefined,
    };
    this.fields.push(field);
    if (from.next) (from.others ??= new Map()).set(key, field);
    else from.next = field;
    return field;
  }
}

/** Plain data and typed arrays, sorted into columns. It shares the arrays, so it must be encoded at once. */
export function toColumns(data: unknown): Column {
  const writer = new Writer();
  writer.add(data);
  return writer.finish();
}

/** The data again. Columns that do not fit together throw. */
export const fromColumns = (column: Column): unknown => readerOf(column)();

function readerOf(column: Column): () => unknown {
  const readTag = seriesReader(column.tags);
  const readNumber = seriesReader(column.numbers);
  const { words = [], arrays = [] } = column;
  const readItem = column.items && readerOf(column.items);
  const fields = (column.fields ?? []).map(([follows, key, values], index) => {
    if (!(follows <= index) || typeof key !== "string" || key === "__proto__")
      throw new RangeError("a field is out of place");
    return { follows, key, read: readerOf(values) };
  });
  const shapes = new Map<number, typeof fields>();
  const shapeOf = (last: number): typeof fields => {
    const shape = [];
    for (let place = last; place !== 0; place = fields[place - 1].follows) shape.push(fields[place - 1]);
    shapes.set(last, shape.reverse());
    return shape;
  };
  let [nextWord, nextArray] = [0, 0];
  return () => {
    const tag = readTag();
    switch (tag) {
      case Tag.null:
        return null;
      case Tag.false:
      case Tag.true:
        return tag === Tag.true;
      case Tag.number:
        return readNumber();
      case Tag.newWord:
        return held(words[nextWord++]);
      case Tag.array:
        return unpackRuns(held(arrays[nextArray++]));
      case Tag.list: {
        const list = [];
        for (let left = readNumber(); left > 0; left--) list.push(held(readItem)());
        return list;
      }
    }
    if (tag % 2 === 0) return held(words[(tag - WORD) / 2]);
    const last = (tag - OBJECT) / 2;
    const object: Record<string, unknown> = {};
    for (const { key, read } of shapes.get(last) ?? shapeOf(last)) object[key] = read();
    return object;
  };
}

function held<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new RangeError("a column is too short");
  return value;
}
