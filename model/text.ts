import { LIMITS } from "./limits.ts";

/** Text on one line, with control and direction characters spelt out, so that it is safe in a log or a terminal. */
export const printable = (text: string): string =>
  text.replace(
    /[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

/** A user's id or name as a message shows it: printable, in quotes, and cut if it is past the limit. */
export const quote = (name: string): string =>
  `"${printable(name.length > LIMITS.name ? `${name.slice(0, LIMITS.name)}…` : name)}"`;

/** Whether text has a lone surrogate, as when an emoji is cut in two. UTF-8 has no bytes for one. */
export const isBrokenText = (text: string): boolean => /\p{Cs}/u.test(text);

export const BROKEN_TEXT = "holds half of a surrogate pair, which no file can store";
