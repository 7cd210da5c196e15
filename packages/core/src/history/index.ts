// Reads history once for a context: from the cache, and from git for the commits that the cache lacks.
import type { Context } from '../context.ts';
import { messageOf } from '../errors.ts';
import { cacheFile } from '../workspace/cache.ts';
import { git } from '../workspace/git.ts';
import { History } from './history.ts';
import { EMPTY_LEDGER, extendLedger, headOf, type Ledger } from './ledger.ts';
import { logArguments, parseLog } from './log.ts';
import { historyStatus } from './status.ts';

export type { Commit, History, Touch } from './history.ts';

interface Reading {
  history?: History;
  /** Why git could not give it, as in a clone without trees. */
  fault?: string;
}

interface Work {
  finish: () => Promise<Ledger>;
  reading?: Promise<Reading>;
}

const WORK = 'history work';

/** Undefined unless `historyStatus` is ok and git can give the log. Before the first commit it is empty. */
export async function historyOf(context: Context): Promise<History | undefined> {
  return (await readingOf(context)).history;
}

export async function historyFault(context: Context): Promise<string | undefined> {
  return (await readingOf(context)).fault;
}

/** Resolves as soon as git is at work on the log, which then goes on while the caller parses docs. */
export async function startHistory(context: Context): Promise<void> {
  await begin(context);
}

/** Lets a context for another tree of the same checkout use what `from` has read. */
export function shareHistory(from: Context, to: Context): void {
  const work = begin(from);
  if (work) void to.workspace.memo(WORK, () => work);
}

async function readingOf(context: Context): Promise<Reading> {
  const work = await begin(context);
  if (!work) return {};
  work.reading ??= work.finish().then(
    (ledger) => ({ history: new History(ledger) }),
    (error: unknown) => ({ fault: messageOf(error) }),
  );
  return work.reading;
}

function begin(context: Context): Promise<Work> | undefined {
  if (historyStatus(context) !== 'ok') return undefined;
  return context.workspace.memo(WORK, () =>
    beginLedger(context).then(
      (finish): Work => ({ finish }),
      (error: unknown): Work => ({ finish: () => Promise.reject(error) }),
    ),
  );
}

/** Starts git, and gives the function that finishes the work. */
async function beginLedger({ workspace, settings }: Context): Promise<() => Promise<Ledger>> {
  const { root, tree } = workspace;
  const prefix = tree.source.repository?.prefix ?? '';
  const answer = git(root, ['rev-parse', '--verify', '--quiet', 'HEAD'], { accept: [0, 1] });
  const cache = settings.cache ? cacheFile<Ledger>(tree.source.repository, 'history') : undefined;
  const known = cache?.load() ?? EMPTY_LEDGER;
  const head = (await answer).trim();
  if (head === '') return async () => EMPTY_LEDGER;
  if (head === headOf(known)) return async () => known;

  const output = git(root, logArguments(head, headOf(known), prefix), { spool: true });
  // The run may end before anything asks for the result.
  output.catch(() => {});
  return async () => {
    const ledger = extendLedger(known, parseLog(await output), head, prefix);
    cache?.save(ledger);
    return ledger;
  };
}
