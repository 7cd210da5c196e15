// What old versions of a module seem to export, from a search and no parse. A large package has thousands of versions,
// and a doc may import a hundred names that are gone, so each version is read once for all of them.
import { detached } from '../../base/text.ts';
import { syntaxOf } from '../../code/parse.ts';
import type { Context } from '../../context/context.ts';
import type { Commit } from '../../history/history.ts';
import type { PastFiles } from '../../history/past-files.ts';
import { memoized } from '../../workspace/memoized.ts';
import { wordsIn } from './likeness.ts';
import { textAt } from './loss.ts';
import { modulesAt, type StarsOf } from './past-modules.ts';

export interface Outline extends StarsOf {
  /** Every name that it exports is among these. */
  words: ReadonlySet<string>;
}

const STAR = /\bexport\s+(?:type\s+)?\*\s*from\s*['"]([^'"\n]+)/g;

const LIST = String.raw`(?:type\s*)?\{[^]{0,20000}?\}\s*(?:from\b|;|$)`;

/** It may declare more names on any line, up to one that starts at the margin and follows no comma. */
const VARIABLES = String.raw`(?:declare\s+)?(?:const|let|var)\b[^]*?(?:\n(?=[^\s)\]},])(?<!,\s*)|(?![^]))`;

/** Any other export has its name on its first line. */
const EXPORT = new RegExp(String.raw`\bexport\s+(?:${VARIABLES}|${LIST}|.*)`, 'gm');

const outlineOfVersion = memoized(
  async (_context: Context, past: PastFiles, commit: Commit | undefined, file: string): Promise<Outline> => {
    const text = await textAt(past, commit)(file);
    const stars = Array.from(text.matchAll(STAR), ([, from = '']) => ({ from: detached(from) }));
    // Declaration files and JavaScript have other ways to export.
    const exports = /^tsx?$/.test(syntaxOf(file)) ? (text.replace(STAR, '').match(EXPORT) ?? []).join('\n') : text;
    return { file, words: new Set(Array.from(new Set(wordsIn(exports)), detached)), stars };
  },
);

function outlineAt(context: Context, past: PastFiles, commit: Commit, file: string): Promise<Outline> {
  const { history } = past;
  const [last, before] = history.touchesOf(file).filter((touch) => history.includes(commit, touch.commit));
  // Most commits have a file as an earlier one left it. After changes on two branches, only the commit itself can tell.
  const isMerged = last && before && !history.includes(last.commit, before.commit);
  return outlineOfVersion(context, past, isMerged ? commit : last?.commit, file);
}

/** That of the file, and those of all that its `export *` reached then, except for the files in `known`. */
export const outlinesFrom = memoized(
  (context: Context, past: PastFiles, known: ReadonlySet<string>, commit: Commit, start: string) =>
    modulesAt(context, past, commit).throughStars([start], (file) => outlineAt(context, past, commit, file), known),
);
