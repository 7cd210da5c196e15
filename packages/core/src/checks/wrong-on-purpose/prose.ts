// What the headings above a line, and the words around it, say of it.
import type { Doc } from '../../markdown/doc.ts';
import { reasonInBanner } from './docs.ts';
import { type Mark, markOf, saysItIsWrong } from './marks.ts';

export interface Page {
  doc: Doc;
  lines: readonly string[];
}

/** How far a sentence or a lead-in is followed. */
const MOST_LINES = 8;
const MOST_CHARACTERS = 600;

const OF_THE_PAST =
  /^(?:\W*)(?:migrat(?:e|ing|ion)|upgrad(?:e|ing))(?:$| guide| notes| path| steps|.*\b(?:from|to|v?\d+)\b)|\b(?:breaking changes?|change ?log|release notes|version history|deprecat(?:ed|ions?)|legacy|roadmap|future (?:work|plans)|planned)\b|\(removed\)/i;
const OF_MISTAKES = /\b(?:mistakes?|pitfalls?|anti-?patterns?|gotchas?|what not to|things to avoid|don['’]ts)\b/i;

/** The first line below a heading, such as "> **Status:** Not implemented." */
const NOT_YET = /^\W*(?:status\W+)?(?:not (?:yet )?implemented|planned|proposed|coming soon)\W*$/i;

/** A notice this near to its heading speaks for the section. */
const NOTICE_LINES = 4;

/** The nearest heading decides, so "Correct" below "Common mistakes" is checked. */
export function reasonInHeadings({ doc, lines }: Page, line: number): string | undefined {
  let depth = Infinity;
  let isRight = false;
  for (const { text, depth: own, line: at } of doc.headings.toReversed()) {
    if (at > line || own >= depth) continue;
    depth = own;
    if (OF_THE_PAST.test(text)) return 'its heading says that it is of another version';
    if (NOT_YET.test(lines.slice(at, at + 3).find((it) => it.trim() !== '') ?? ''))
      return 'its section says that it is not there yet';
    const opening = lines.slice(at, Math.min(at + NOTICE_LINES, line)).join('\n');
    if (reasonInBanner(opening.split(/^#/m)[0] ?? '')) return 'its section says that it is of an old version';
    const mark = OF_MISTAKES.test(text) ? 'wrong' : markOf(text);
    if (mark === 'wrong' && !isRight) return 'its heading marks it as wrong';
    isRight ||= mark === 'right';
  }
  return undefined;
}

const STARTS_BLOCK = /^[\s>]*(?:[-*+] |\d+[.)] |#{1,6} |\||```|~~~|:::|<\/?[A-Za-z])/;
const ENDS_BLOCK = /^[\s>]*(?:$|#{1,6} |\||```|~~~|:::)/;

/** The first line of the paragraph, list item or table row that holds this one. */
function blockStart({ lines }: Page, line: number): number {
  let first = line;
  while (
    line - first < MOST_LINES &&
    !STARTS_BLOCK.test(lines[first - 1] ?? '') &&
    !ENDS_BLOCK.test(lines[first - 2] ?? '')
  )
    first -= 1;
  return first;
}

function blockEnd({ lines }: Page, line: number): number {
  const goesOn = (next = ''): boolean => !STARTS_BLOCK.test(next) && !ENDS_BLOCK.test(next);
  let last = line;
  while (last - line < MOST_LINES && goesOn(lines[last])) last += 1;
  return last;
}

const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|vs|etc))[.!?][*_)]*\s+(?=[A-Z`*_[])/;
/** Ends inside the code that it rejects, which may be the last of a list: "not `a` or `npm run b`". */
const REJECTS =
  /\b(?:instead of|rather than|not?|never|avoid|do(?:es)?n['’]t|unlike)[*_]*(?: (?:use|run|call|have|the|an?))* (?:[*_[]*`[^`]+`[*_]*(?:,|,? n?or|,? and) )*[*_[]*`+[^`]*$/i;
/** Starts inside the code. */
const FAILS = /^[^`]*`+[*_]* (?:\w+ )?(?:(?:will|would) (?:fail|error|not work)|is (?:missing|undefined|gone))\b/i;

/** The sentence at a place, in the parts before and after it. With no column, the whole line lies in the second. */
export function sentenceAt(page: Page, line: number, column: number | undefined): [string, string] {
  const { lines } = page;
  const own = lines[line - 1] ?? '';
  const [from, to] = column === undefined ? [0, own.length] : [column - 1, column - 1];
  const before = [...lines.slice(blockStart(page, line) - 1, line - 1), own.slice(0, from)].join(' ');
  const after = [own.slice(to), ...lines.slice(line, blockEnd(page, line))].join(' ');
  const start = before.slice(-MOST_CHARACTERS).split(SENTENCE_END).at(-1) ?? '';
  return [start, own.slice(from, to) + after.slice(0, MOST_CHARACTERS).split(SENTENCE_END)[0]];
}

export function reasonInSentence(page: Page, line: number, column: number | undefined): string | undefined {
  const [start, end] = sentenceAt(page, line, column);
  if (saysItIsWrong(start + end) || FAILS.test(end)) return 'its sentence says that it is gone or wrong';
  return markOf(start + end) === 'wrong' || REJECTS.test(start) ? 'its sentence marks it as wrong' : undefined;
}

const cellsIn = (row: string): string[] => row.replace(/^[\s>]*\|/, '').split(/(?<!\\)\|/);
const MOST_ROWS = 200;

/** A table may have a column of what not to write. */
export function reasonInColumn({ lines }: Page, line: number, column: number | undefined): string | undefined {
  const isRow = (at: number): boolean => /^[\s>]*\|/.test(lines[at - 1] ?? '');
  if (column === undefined || !isRow(line)) return undefined;
  let first = line;
  while (isRow(first - 1) && line - first < MOST_ROWS) first -= 1;
  const title = cellsIn(lines[first - 1] ?? '')[cellsIn(lines[line - 1]?.slice(0, column - 1) ?? '').length - 1] ?? '';
  const isWrong = markOf(title) === 'wrong' || /^\W*(?:not|(?:old|previous|former) \w+)\W*$/i.test(title);
  return first < line && isWrong ? 'the title of its column marks it as wrong' : undefined;
}

/** A line that only holds a comment, opens a container or closes a tag, and so stands between a lead-in and its fence. */
const IS_FILLER = /^[\s>]*(?:$|<!--.*-->\s*$|\{\/\*.*\*\/\}\s*$|:::+\s*[\w-]*\s*$|<[A-Za-z]+>\s*$)/;
const LABEL_IN_TAG =
  /\b(?:value|label|title|name)=\{?["'](.*?)["']|<summary>(.*?)<|^[\s>]*(?::::+\s*\w+|===|!!! \w+)\s*["[]?(.+)/;

/** The sentences of the paragraph, or the label of the tab or container, just above a fence. */
export function leadInOf(page: Page, fenceLine: number): string[] {
  const { lines } = page;
  let last = fenceLine - 1;
  while (last > 0 && fenceLine - last < MOST_LINES && IS_FILLER.test(lines[last - 1] ?? '')) last -= 1;
  const own = lines[last - 1] ?? '';
  if (last < 1 || /^[\s>]*(?:```|~~~|#{1,6} )/.test(own)) return [];
  const label = LABEL_IN_TAG.exec(own.slice(0, MOST_CHARACTERS))?.slice(1).find(Boolean);
  const paragraph = lines.slice(blockStart(page, last) - 1, last).join(' ');
  return (label ?? paragraph).slice(-MOST_CHARACTERS).split(SENTENCE_END);
}

export function markInLeadIn(page: Page, fenceLine: number): Mark | undefined {
  const sentences = leadInOf(page, fenceLine);
  const closing = sentences.at(-1) ?? '';
  return markOf(closing) ?? (saysItIsWrong(closing) ? 'wrong' : markOf(sentences[0] ?? ''));
}

/** How the nearest tab that is still open marks a fence, as on the page of a lint rule. */
export function markOfTab({ lines }: Page, fenceLine: number): Mark | undefined {
  const above = lines.slice(Math.max(fenceLine - 200, 0), fenceLine - 1);
  const tag = above.findLast((text) => /^\s*(?:<\/?Tab(?:Item)?\b|<!--\s*\/?tabs|:::)/.test(text)) ?? '';
  return markOf(LABEL_IN_TAG.exec(tag)?.slice(1).find(Boolean) ?? /^\s*:::+\s*(\w+)/.exec(tag)?.[1] ?? '');
}
