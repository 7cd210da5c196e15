// Bytes become text as the WHATWG Encoding Standard says, which is how browsers read them. `doubt.ts` tells how sure
// that is.
import { isUtf8 } from 'node:buffer';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { windows1252fromString } from '@exodus/bytes/single-byte.js';

/** How a file was saved. `encode` with it gives the same bytes back, unless the file is damaged. */
export interface TextFormat {
  /** As on the web, `latin1` is Windows-1252, which has `’` and `€` where Latin-1 has control characters. */
  encoding: 'utf8' | 'utf16le' | 'utf16be' | 'latin1';
  bom: boolean;
}

export interface Point {
  line: number;
  column: number;
  /** In UTF-16 units of the decoded text, which has no BOM. */
  offset: number;
}

const LABELS = { utf8: 'utf-8', utf16le: 'utf-16le', utf16be: 'utf-16be', latin1: 'windows-1252' } as const;
const SAMPLE_BYTES = 4 * 2 ** 20;
const MARKED = { 'utf-8': 'utf8', 'utf-16le': 'utf16le', 'utf-16be': 'utf16be' } as const;

export function formatOf(bytes: Buffer): TextFormat {
  const marked = getBOMEncoding(bytes);
  return marked ? { encoding: MARKED[marked], bom: true } : { encoding: unmarkedEncodingOf(bytes), bom: false };
}

/** The standard does not say how to tell the encoding of bytes with no BOM. */
function unmarkedEncodingOf(bytes: Buffer): TextFormat['encoding'] {
  if (bytes.length % 2 === 0) {
    // UTF-16 shows in the zero half of its first characters.
    if (bytes[0] && bytes[1] === 0 && bytes[2] && bytes[3] === 0) return 'utf16le';
    if (bytes[0] === 0 && bytes[1] && bytes[2] === 0 && bytes[3]) return 'utf16be';
  }
  if (isUtf8(bytes)) return 'utf8';
  // An older encoding seldom forms a UTF-8 character by chance, so a fair share of them means UTF-8 with stray bytes.
  const beyondAscii = bytes.toString('utf8', 0, SAMPLE_BYTES).replace(/[^\x80-\uffff]+/g, '');
  const whole = beyondAscii.replaceAll('\uFFFD', '').length;
  return whole > 0 && whole * 3 >= beyondAscii.length ? 'utf8' : 'latin1';
}

/** The text without its BOM. Line endings stay as they are, and a stray byte becomes U+FFFD. */
export const decode = (bytes: Buffer, { encoding }: TextFormat = formatOf(bytes)): string =>
  legacyHookDecode(bytes, LABELS[encoding]);

const texts = new WeakMap<Buffer, string>();

/** Like `decode`, for a file that several checks read. They share one copy, and so do all the slices that they keep. */
export function textOf(bytes: Buffer): string {
  const text = texts.get(bytes) ?? decode(bytes);
  texts.set(bytes, text);
  return text;
}

/** Text that Windows-1252 cannot hold is written as UTF-8. */
export function encode(text: string, { encoding, bom }: TextFormat): Buffer {
  const mark = bom ? '\uFEFF' : '';
  if (encoding === 'utf8' || encoding === 'latin1') {
    return (encoding === 'latin1' && asWindows1252(text)) || Buffer.from(mark + text);
  }
  const bytes = Buffer.from(mark + text, 'utf16le');
  return encoding === 'utf16be' ? bytes.swap16() : bytes;
}

export const canHold = ({ encoding }: TextFormat, text: string): boolean =>
  encoding !== 'latin1' || asWindows1252(text) !== undefined;

function asWindows1252(text: string): Buffer | undefined {
  try {
    return Buffer.from(windows1252fromString(text));
  } catch {
    return undefined;
  }
}

/** git's own test, a NUL near the start, except that UTF-16 counts as text. */
export function isBinary(bytes: Buffer): boolean {
  const start = bytes.subarray(0, 8000);
  return start.includes(0) && decode(start, formatOf(bytes)).includes('\0');
}

/** ASCII text as its bytes stand in a file: plain, and in UTF-16 of either byte order. */
export const byteFormsOf = (text: string): string[] => [text, text.split('').join('\0')];

export const holdsText = (bytes: Buffer | undefined, text: string): boolean =>
  byteFormsOf(text).some((form) => bytes?.includes(form));

/** A copy of a short text. A slice would keep all that it was cut from in memory. */
export const detached = (slice: string): string => ` ${slice}`.slice(1);

/** A final line ending starts no further line. */
export function splitLines(text: string): string[] {
  const lines = text.split(/\r\n?|\n/);
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

export const lineEndingOf = (text: string): string => /\r\n?|\n/.exec(text)?.[0] ?? '\n';

export const jsonIndentOf = (text: string): string | undefined => /^[ \t]+(?=")/m.exec(text)?.[0];

export function lineStartsOf(text: string): number[] {
  const starts = [0];
  const lineEnd = /\r\n?|\n/g;
  while (lineEnd.test(text)) starts.push(lineEnd.lastIndex);
  return starts;
}

/** Returns a function from an offset in the text to its line and column, both from 1. */
export function locator(text: string): (offset: number) => Point {
  const starts = lineStartsOf(text);
  return (offset) => {
    let [low, high] = [0, starts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - (starts[low] ?? 0) + 1, offset };
  };
}

/** Returns a function from a place to the text of its line, which splits each file once. */
export function lineReader(
  sourceOf: ((file: string) => string | undefined) | undefined,
): (place: { file: string; line?: number }) => string | undefined {
  const files = new Map<string, string[]>();
  return ({ file, line }) => {
    if (line === undefined) return undefined;
    if (!files.has(file)) files.set(file, splitLines(sourceOf?.(file) ?? ''));
    return files.get(file)?.[line - 1]?.trimEnd();
  };
}
