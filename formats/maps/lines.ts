/** The lines that are not blank, trimmed, each with its number from 1. */
export function* nonEmptyLines(text: string): Generator<{ line: string; number: number }, void> {
  const lineEnd = /\r\n?|\n/g;
  for (let number = 1, start = 0; start < text.length; number++) {
    const end = lineEnd.exec(text);
    const line = text.slice(start, end?.index).trim();
    if (line !== "") yield { line, number };
    start = end ? lineEnd.lastIndex : text.length;
  }
}
