// Untrusted text inside a brief or a pull request, where it must stay text.
import { createTwoFilesPatch } from 'diff';
import { printable } from '../report/printable.ts';

const longestRun = (text: string): number =>
  (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);

export function codeSpan(text: string): string {
  const ticks = '`'.repeat(longestRun(text) + 1);
  const space = text.includes('`') ? ' ' : '';
  return ticks + space + printable(text) + space + ticks;
}

export function fencedDiff(diff: string, most: number): string {
  const shown = diff.length > most ? `${diff.slice(0, diff.lastIndexOf('\n', most) + 1)}(cut short)` : diff.trimEnd();
  const fence = '`'.repeat(Math.max(3, longestRun(shown) + 1));
  return `${fence}diff\n${shown}\n${fence}`;
}

export const bullets = (items: readonly string[]): string => items.map((item) => `- ${item}`).join('\n');

/** Null is a file that is absent. */
export function diffOf(path: string, before: string | null, after: string | null): string {
  const [from, to] = [before === null ? '/dev/null' : `a/${path}`, after === null ? '/dev/null' : `b/${path}`];
  const patch = createTwoFilesPatch(from, to, before ?? '', after ?? '', undefined, undefined, { maxEditLength: 4000 });
  return patch?.replace(/^=+\n/, '') ?? `--- ${from}\n+++ ${to}\n(too many lines changed to show)\n`;
}
