// A doc as its readers see it: on GitHub, or in the site that it is a page of.
import type { Context } from '../context.ts';
import type { Doc } from '../documents/doc.ts';
import { knownSiteOf } from '../sites/known.ts';
import { isDoc, nameOf } from '../workspace/paths.ts';

/** Undefined unless the path leads to a file. Throws `Unreadable`. */
export function readDoc(context: Context, path: string): Doc | undefined {
  return context.workspace.memo(`doc ${path}`, () => {
    const bytes = context.workspace.read(path);
    return bytes && context.library.factsOf(path, bytes, knownSiteOf(context, path)?.dialect);
  });
}

const CHANGELOG = /^(?:change-?log|changes|history|release-notes|releases)(?:[-_.][^/]*\d[^/]*)?\.\w+$/i;

// agentteams rewrites these from live feeds on every run.
const LIVE_DATA =
  /(?:^|\/)(?:security\.agent|SETUP-REQUIRED|references\/(?:(?:security-vulnerability|framework)-watch\.reference|pipeline-graph))\.md$/;

/** Changelogs describe the past and live-data files the outside world, so their references are not checked. */
export const describesTheTree = (path: string): boolean =>
  isDoc(path) && !CHANGELOG.test(nameOf(path)) && !LIVE_DATA.test(path);

/** The docs among the files whose references are checked. A symlinked doc is checked once, at its real path. */
export const docsAmong = ({ workspace }: Context, files: readonly string[]): string[] =>
  files.filter((file) => describesTheTree(file) && workspace.tree.kindOf(file) === 'file');
