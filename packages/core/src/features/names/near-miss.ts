// Finds the declared name that a writer meant. Names are compared word by word: `createBasket` is `create` and `basket`.
import { distance } from 'fastest-levenshtein';

/** How the written name differs from the real one, the most telling first. */
const SLIPS = ['case', 'typo', 'ending', 'order', 'extra-word', 'missing-word', 'other-word'] as const;
export type Slip = (typeof SLIPS)[number];

export interface NearMiss {
  name: string;
  slip: Slip;
  /** The word of the written name that is at fault. Empty when it is no single one. */
  word: string;
}

export const wordsOf = (name: string): string[] =>
  name.match(/[A-Z]{2,}s?(?![a-z])|[A-Z]?[a-z]+|[A-Z]|\d+/g)?.map((word) => word.toLowerCase()) ?? [];

/** A type is no slip for a function, nor a constant for an option. */
const styleOf = (name: string): string =>
  `${/^[_$]*/.exec(name)?.[0]}${/^[_$]*[A-Z]/.test(name)}${/[a-z]/.test(name)}${/[^_]_/.test(name)}${name.endsWith('$')}`;

const stemOf = (word: string): string => word.replace(/ies$/, 'y').replace(/(?:e?s|e?d|ing|e)$/, '');

/** One letter is wrong, missing or extra, or two have changed places. */
function isTypo(a: string, b: string): boolean {
  if (Math.max(a.length, b.length) < 4 || /\d/.test(a + b)) return false;
  const gap = distance(a, b);
  const isSwap = gap === 2 && [...a].sort().join('') === [...b].sort().join('');
  // One other letter often makes a short word into another word, as with `cart` and `card`.
  return isSwap || (gap === 1 && (a.length !== b.length || a.length > 5));
}

interface Declared {
  name: string;
  words: string[];
  /** Its words as one. */
  letters: string;
}

function declaredAs(name: string): Declared {
  const words = wordsOf(name);
  return { name, words, letters: words.join('') };
}

/** Names by each of their words and by their letters. The empty key has those of one word. */
type Index = Map<string, Declared[]>;

function indexOf(declared: readonly string[]): Index {
  const index: Index = new Map();
  for (const one of declared.map(declaredAs)) {
    for (const key of [...one.words, one.words.length === 1 ? '' : one.letters]) {
      if (!index.get(key)?.push(one)) index.set(key, [one]);
    }
  }
  return index;
}

/** One has a word more, a word less or another word, or has the same words in another order. */
function differByOneWord(a: readonly string[], b: readonly string[]): boolean {
  if (Math.abs(a.length - b.length) > 1) return false;
  const shortest = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < shortest && a[start] === b[start]) start += 1;
  while (start + end < shortest && a.at(-1 - end) === b.at(-1 - end)) end += 1;
  return start + end >= Math.max(a.length, b.length) - 1 || (a.length === b.length && a.every((it) => b.includes(it)));
}

/** A run after a small edit asks about a few names, and a few scans are cheaper than an index of all. */
const MOST_SCANS = 3;

export class NearMisses {
  readonly #declared: readonly string[];
  #index: Index | undefined;
  #scans = 0;

  constructor(declared: readonly string[]) {
    this.#declared = declared;
  }

  /** The one name that is nearest. Undefined when none is near, or two are equally so. */
  of(name: string): NearMiss | undefined {
    const [written, style] = [declaredAs(name), styleOf(name)];
    const found = this.#candidatesFor(written).flatMap((real) => {
      const slip = slipBetween(written, real, this.#isUsed);
      if (!slip || styleOf(real.name) !== style) return [];
      // Of `apiBase` and `baseUrl`, the writer of `apiBaseUrl` more likely meant the first.
      const rank = SLIPS.indexOf(slip.slip) * 2 + Number(real.words[0] !== written.words[0]);
      return { rank, miss: { name: real.name, ...slip } };
    });
    const [best, second] = found.sort((a, b) => a.rank - b.rank);
    return best?.rank === second?.rank ? undefined : best?.miss;
  }

  /** A near name lacks one of the written words at most, so it has the first or the second. */
  #candidatesFor({ words, letters }: Declared): Declared[] {
    const keys = [words[0] ?? '', words[1] ?? '', letters];
    const isNear = (real: Declared): boolean => real.letters === letters || differByOneWord(words, real.words);
    return [...new Set(this.#having(keys))].filter(isNear);
  }

  #having(keys: readonly string[]): Declared[] {
    if ((this.#scans += 1) > MOST_SCANS || keys.includes('')) this.#index ??= indexOf(this.#declared);
    const sign = this.#index ? undefined : new RegExp(keys.join('|'), 'i');
    const index = this.#index ?? indexOf(this.#declared.filter((name) => sign?.test(name.replace(/[_$]/g, ''))));
    return keys.flatMap((key) => index.get(key) ?? []);
  }

  readonly #isUsed = (word: string): boolean => this.#having([word]).some(({ words }) => words.includes(word));
}

function slipBetween(
  { words: written, letters }: Declared,
  { words: real, letters: realLetters }: Declared,
  isUsed: (word: string) => boolean,
): Omit<NearMiss, 'name'> | undefined {
  if (letters === realLetters) return { slip: 'case', word: '' };
  const at = written.findIndex((word, position) => word !== real[position]);
  const first = at < 0 ? written.length : at;
  const [word = '', other = ''] = [written[first], real[first]];
  const restIsSame = (skipWritten: number, skipReal: number): boolean =>
    written.slice(first + skipWritten).join(' ') === real.slice(first + skipReal).join(' ');
  if (written.length > real.length)
    return real.length > 1 && restIsSame(1, 0) ? { slip: 'extra-word', word } : undefined;
  if (written.length < real.length)
    return written.length > 1 && restIsSame(0, 1) ? { slip: 'missing-word', word: '' } : undefined;
  if (!restIsSame(1, 1))
    return written.toSorted().join() === real.toSorted().join() ? { slip: 'order', word: '' } : undefined;
  if (stemOf(word) === stemOf(other)) return { slip: 'ending', word };
  // A word that the source uses elsewhere is a real one, and no typo.
  if (isTypo(word, other) && !isUsed(word)) return { slip: 'typo', word };
  return written.length > 2 ? { slip: 'other-word', word } : undefined;
}
