import { checkContext, type CheckOptions } from './check.ts';
import { type Context, contextOn, rootOf } from './context.ts';
import { DocLibrary } from './documents/library.ts';
import type { Report } from './report/report.ts';
import { liveTree } from './workspace/live-tree.ts';
import type { Tree } from './workspace/tree.ts';

export interface SessionCheckOptions extends Omit<CheckOptions, 'root'> {
  /** False does not look for files that came or went since the last check. Contents are always current. */
  refresh?: boolean;
}

/** Checks one workspace again and again, as an editor or a watcher does. It holds nothing open. */
export interface Session {
  /** Absolute. */
  root: string;
  /** Gives what `check` would, with these options over the session's. */
  check(options?: SessionCheckOptions): Promise<Report>;
}

/** Keeps the index of the tree and the parsed docs in memory, and finds out by itself what has changed. */
export function openSession(defaults: CheckOptions = {}): Session {
  const root = rootOf(defaults);
  const currentTree = liveTree(root);
  let tree: Promise<Tree> | undefined;
  let last: { parser: string; library: DocLibrary } | undefined;

  const contextFor = async (options: SessionCheckOptions): Promise<Context> => {
    if (!tree || options.refresh !== false) tree = currentTree();
    return contextOn(await tree, options, (parser, { remarkPlugins }) => {
      const name = parser.id ?? JSON.stringify(remarkPlugins);
      if (last?.parser !== name) last = { parser: name, library: new DocLibrary(parser) };
      return last.library;
    });
  };

  return {
    root,
    async check(overrides = {}) {
      const options = { ...defaults, ...overrides };
      return checkContext(await contextFor(options), options);
    },
  };
}
