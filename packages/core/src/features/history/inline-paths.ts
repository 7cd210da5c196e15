// Paths in inline code. Much else looks like one, so a path counts only when the tree or git's history has it.
import { dirOf, isOutside, joinPath, relativePath } from '../../base/paths.ts';
import { isContributorsDoc } from '../../checks/contributors.ts';
import type { Problem } from '../../checks/finding.ts';
import type { Context } from '../../context/context.ts';
import type { History } from '../../history/history.ts';
import { currentLines } from '../../history/substance.ts';
import type { InlineCode, Place } from '../../markdown/doc.ts';
import { memoized } from '../../workspace/memoized.ts';
import { ownerOf } from '../../workspace/projects.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { fileReferenceAt } from '../links/references/index.ts';
import { judgeReference } from '../links/references/judge.ts';

export interface InlinePath {
  /** The start of the code span that is the path, without a line number or a symbol after it. */
  written: string;
  /** Each folder that it is tried from, with the path that results. */
  candidates: { base: string; path: string }[];
  /** The file or folder that it names. */
  found: string | undefined;
}

/** `app.ts:12`, `app.py::main`, `app.ts#L3`. */
const PLACE_IN_FILE = /[:#].*$/;
const NOT_A_PATH = /^[/~@$%-]|^[\w+.-]+:\/|[*?{}\\]|\.\.\./;

const SAYS_IT_IS_GONE =
  /\b(?:legacy|former(?:ly)?|previously|no longer|(?:moved|renamed) from|(?:was|were|been) (?:removed|deleted|renamed|moved|replaced))\b(?![/.-]\w)/i;
const LONG_BEFORE = 180 * 86_400_000;

/** A bare name, such as `package.json`, mostly means the reader's own file. A top folder counts with its slash. */
export const hasFolder = (value: string): boolean => /^[^:#]*[^./:#]\/(?:[^:#]|$)/.test(value);

export function readInlinePath({ workspace }: Context, doc: string, value: string): InlinePath | undefined {
  const written = value.replace(PLACE_IN_FILE, '');
  if (NOT_A_PATH.test(value) || !/\w/.test(written)) return undefined;
  return pathWrittenIn(workspace, dirOf(doc), ownerOf(workspace, doc)?.root ?? '.', written);
}

const pathWrittenIn = memoized(
  (workspace: Workspace, dir: string, project: string, written: string): InlinePath | undefined => {
    const bases = new Set([dir, project, '.']);
    const candidates = [...bases]
      .map((base) => ({ base, path: joinPath(base, written) }))
      .filter(({ path }) => !isOutside(path));
    const found = candidates.map(({ path }) => workspace.resolve(path)).find(({ kind }) => kind !== 'missing');
    if (found?.kind === 'outside') return undefined;
    return { written, candidates, found: found?.path };
  },
);

export function inlinePathMissing(
  context: Context,
  history: History,
  { file, line, column, value: ref }: InlineCode & { file: string },
): Problem | undefined {
  const inline = readInlinePath(context, file, ref);
  const tracked = inline?.candidates.find(({ path }) => filesOnceAt(history, path).length > 0);
  if (!inline || !tracked || isReportedByLinks(context, { file, line, column, ref })) return undefined;
  const { base, path: target } = tracked;
  // A file that is now built or local is still there for the reader.
  if (context.workspace.isIgnored(target, { directory: !history.knows(target) })) return undefined;

  if (SAYS_IT_IS_GONE.test(currentLines(context, file)[line - 1] ?? '')) return undefined;

  // A tool takes its config with any ending, and its manual names the reader's.
  const [, config] = /^(.*\.config|(?:.*\/)?\.[^/]+\/config)\.[cm]?[jt]s$/.exec(target) ?? [];
  const endings = config === undefined || isContributorsDoc(context, file) ? [] : context.workspace.endingsOf(config);
  if (endings.some((ending) => /^\.[cm]?[jt]s$/.test(ending))) return undefined;

  // A tutorial's `src/App.tsx` is the reader's own, even if this repository once had that layout too.
  const [top = ''] = relativePath(base, target).split('/');
  const written = history.addedIn(file) ?? history.head;
  const wentLongBefore = (path: string): boolean =>
    (history.touchesOf(path)[0]?.commit.time ?? 0) < (written?.time ?? 0) - LONG_BEFORE;
  if (!context.workspace.tree.kindOf(joinPath(base, top)) && filesOnceAt(history, target).every(wentLongBefore))
    return undefined;

  const evidence = `git once tracked ${target}, and it is gone`;
  return { code: 'BROKEN_REF', reason: 'inline-path-missing', file, line, column, ref, target, evidence };
}

/** In a skill or a contributors' doc, the tree alone can show that a path is missing. One fault gives one finding. */
function isReportedByLinks(context: Context, place: Place & { file: string; ref: string }): boolean {
  const reference = fileReferenceAt(context, place);
  const verdict = reference && judgeReference(context, place.file, reference)?.verdict;
  if (verdict !== 'target-missing' && verdict !== 'case-only-match') return false;
  return context.settings.only?.includes('links') ?? true;
}

const filesOnceAt = (history: History, path: string): readonly string[] =>
  history.knows(path) ? [path] : history.pathsUnder(path);
