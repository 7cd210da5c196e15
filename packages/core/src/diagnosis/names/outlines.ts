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
import { modulesAt } from './past-modules.ts';

export interface Outline {
  file: string;
  /** Every name that it exports is among these. */
  words: ReadonlySet<string>;
  /** The specifiers of its `export *`. */
  stars: string[];
}

const STAR = /\bexport\s+(?:type\s+)?\*\s*from\s*['"]([^'"\n]+)/g;

/** An export's first line, or all of it where it lists or destructures names. */
const EXPORT = /\bexport\s+(?:(?:type|const|let|var)\s*)?(?:[{[][^]{0,20000}?[}\]]\s*(?:from\b|[;=]|$)|.*)/gm;

const outlineOfVersion = memoized(
  async (_context: Context, past: PastFiles, commit: Commit | undefined, file: string): Promise<Outline> => {
    const text = await textAt(past, commit)(file);
    const stars = Array.from(text.matchAll(STAR), ([, from = '']) => detached(from));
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
  async (context: Context, past: PastFiles, known: ReadonlySet<string>, commit: Commit, start: string) => {
    const modules = modulesAt(context, past, commit);
    const outlines: Outline[] = [];
    const reached = new Set([start]);
    for (let level = [start]; level.length > 0;) {
      const found = await Promise.all(level.map((file) => outlineAt(context, past, commit, file)));
      outlines.push(...found);
      const next = found.flatMap(({ file, stars }) => stars.flatMap((from) => modules.resolve(file, from)));
      level = [...new Set(next)].filter((file) => !reached.has(file) && !known.has(file));
      for (const file of level) reached.add(file);
    }
    return outlines;
  },
);
