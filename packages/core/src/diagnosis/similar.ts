import { distance } from 'fastest-levenshtein';

/** `version-4` is no slip for `version-5`. */
const digitsOf = (text: string): string => text.replace(/\D/g, '');

/** The one candidate that is closest to the text, when it is close enough to pass for a slip or a small rewording. */
export function closest(text: string, candidates: Iterable<string>): string | undefined {
  const wanted = text.toLowerCase();
  let [best, least, isTied] = [undefined as string | undefined, Math.floor(wanted.length / 4) + 1, false];
  for (const candidate of new Set(candidates)) {
    if (Math.abs(candidate.length - wanted.length) > least || digitsOf(candidate) !== digitsOf(wanted)) continue;
    const gap = distance(wanted, candidate.toLowerCase());
    if (gap < least) [best, least, isTied] = [candidate, gap, false];
    else if (gap === least) isTied = true;
  }
  return isTied ? undefined : best;
}
