import type { Finding } from '../findings/finding.ts';
import { splitLines } from '../workspace/text.ts';

/** The line of a finding, cut to a readable width around the part that is wrong. */
export interface Excerpt {
  line: number;
  before: string;
  marked: string;
  after: string;
}

const WIDTH = 100;
const LEAD_IN = 40;

type SourceOf = (file: string) => string | undefined;

/** Returns a function from a finding to the text of its line, which splits each file once. */
export function lineReader(sourceOf: SourceOf | undefined): (finding: Finding) => string | undefined {
  const files = new Map<string, string[]>();
  return ({ file, line }) => {
    if (line === undefined) return undefined;
    if (!files.has(file)) files.set(file, splitLines(sourceOf?.(file) ?? ''));
    return files.get(file)?.[line - 1]?.trimEnd();
  };
}

export function excerpter(sourceOf: SourceOf | undefined): (finding: Finding) => Excerpt | undefined {
  const lineOf = lineReader(sourceOf);
  return (finding) => {
    const { line, column, ref } = finding;
    const text = lineOf(finding);
    return text && line ? { line, ...cut(text, ...markedRange(text, column, ref)) } : undefined;
  };
}

/** The reference where it stands on this line as written, else the rest of the line. */
export function markedRange(text: string, column = 1, ref?: string): [start: number, end: number] {
  const from = Math.min(Math.max(column - 1, text.length - text.trimStart().length), text.length);
  // In `[a.md](a.md)` the destination is meant, not the label.
  const label = text[from] === '[' || text.startsWith('![', from) ? text.indexOf(']', from) : from;
  const found = ref ? text.indexOf(ref, Math.max(label, from)) : -1;
  return ref && found >= 0 ? [found, found + ref.length] : [from, text.length];
}

function cut(text: string, start: number, end: number): Omit<Excerpt, 'line'> {
  const fits = text.trimStart().length <= WIDTH;
  const lead = text.slice(0, start).trimStart();
  const before = fits || lead.length <= LEAD_IN ? lead : `…${lead.slice(-LEAD_IN).replace(/^[\udc00-\udfff]/, '')}`;
  const marked = shortened(text.slice(start, end), WIDTH);
  return { before, marked, after: shortened(text.slice(end), Math.max(WIDTH - before.length - marked.length, 10)) };
}

/** Cut to a length, but never between the halves of a character. */
export const shortened = (text: string, length: number): string =>
  text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
