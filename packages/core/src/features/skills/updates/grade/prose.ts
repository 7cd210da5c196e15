// Whether two versions of a page say the same: only spelling, punctuation and markup may differ.
import { type ArrayChange, diffArrays } from 'diff';
import { unlessUnreadable } from '../../../../base/errors.ts';
import { LIMITS } from '../../../../base/limits.ts';
import { isDoc } from '../../../../base/paths.ts';
import { refuseExtremes } from '../../../../markdown/extremes.ts';
import type { Parser } from '../../../../markdown/parser.ts';
import { isRespelling, type Surroundings } from './spelling.ts';
import { type Token, visibleTokensOf, wordsOf } from './visible.ts';

export const isProse = (path: string): boolean => isDoc(path) || /\.(?:txt|rst|adoc)$/i.test(path);

const folded = (token: Token): string => token.folded;

function read(parser: Parser, path: string, text: string): Token[] | undefined {
  if (text.length > LIMITS.docBytes) return undefined;
  return unlessUnreadable(() => {
    refuseExtremes(path, text, false);
    const tokens = visibleTokensOf(parser.parse(text, 'markdown'), /\.mdx$/i.test(path));
    const isDoubled = (token: Token, previous?: Token): boolean =>
      previous?.text === token.text && !token.isExact && /^\p{L}+$/u.test(token.text);
    return tokens.filter((token, index) => !isDoubled(token, tokens[index - 1]));
  });
}

function isSame(a: Token, b: Token): boolean {
  if (a.text === b.text) return true;
  if (a.shape && b.shape) return a.shape() === b.shape();
  return !a.isExact && !b.isExact && a.folded === b.folded;
}

function isCosmetic(old: readonly Token[], now: readonly Token[], around: Surroundings): boolean {
  const both = [...old, ...now];
  if (both.some(({ text, isExact }) => isExact || /\p{N}/u.test(text))) return false;
  if (both.length === 1 && /^(?:an?|the)$/.test(both[0]?.text ?? '')) return true;
  const [before, after] = [old.map(folded), now.map(folded)];
  if (before.join('') === after.join('')) return true;
  // A name such as `RouteTree` has no spelling but its own.
  if (before.length !== after.length || both.some(({ text }) => /.\p{Lu}/u.test(text))) return false;
  return before.every((word, index) =>
    isRespelling(word, after[index] ?? '', { ...around, previous: before[index - 1] ?? around.previous }),
  );
}

const MUCH = 'much of its text changed';
const SHORT_DIFF = 40;
const LONGEST_DIFF = 1000;

/** A word or a span of code that must not change, and that the other page lacks. */
function onlyIn(tokens: readonly Token[], others: readonly Token[]): Token | undefined {
  const known = new Set(others.map(({ text }) => text));
  return tokens.find(({ text, isExact, shape }) => isExact && !shape && !known.has(text));
}

/** A change of substance, in words. Undefined when there is none. */
export function rewordingOf(
  parser: Parser,
  path: string,
  before: string,
  after: string,
  skill: string,
): string | undefined {
  const [old, now] = [read(parser, path, before), read(parser, path, after)];
  if (!old || !now) return MUCH;
  const diff = (maxEditLength: number): ArrayChange<Token>[] | undefined =>
    diffArrays(old, now, { comparator: isSame, maxEditLength });
  // A long diff takes quadratic time, and nearly every large edit shows by a name that came or went.
  const short = Math.abs(old.length - now.length) <= SHORT_DIFF ? diff(SHORT_DIFF) : undefined;
  const [came, went] = short ? [] : [onlyIn(now, old), onlyIn(old, now)];
  if (came) return describe([], [came]);
  if (went) return describe([went], []);
  const parts = short ?? diff(LONGEST_DIFF);
  if (!parts) return MUCH;
  let words: Set<string> | undefined;
  const isKnown = (word: string): boolean => (words ??= new Set([...now, ...wordsOf(skill)].map(folded))).has(word);
  let [removed, added]: [Token[], Token[]] = [[], []];
  let previous = '';
  // The empty part at the end closes the last change.
  for (const part of [...parts, { value: [], added: false, removed: false }]) {
    if (part.removed) removed = part.value;
    else if (part.added) added = part.value;
    else if (!isCosmetic(removed, added, { previous, isKnown })) return describe(removed, added);
    else [removed, added, previous] = [[], [], part.value.slice(-1).map(folded).join()];
  }
  return undefined;
}

function describe(removed: readonly Token[], added: readonly Token[]): string {
  if ([...removed, ...added].every(({ shape }) => shape)) return 'a code example changed';
  const [old, now] = [removed, added].map((tokens) => {
    const text = tokens.map((token) => token.text.trim().split('\n', 1)[0]).join(' ');
    return text && `"${text.length > 60 ? `${text.slice(0, 60)}…` : text}"`;
  });
  return old && now ? `${old} became ${now}` : old ? `${old} was removed` : `${now} was added`;
}
