// Works out all that `fix` would write. It repairs a draft until a check of it has nothing more to offer, so one repair
// may uncover the next, and a second run finds none.
import { checkContext, workspacePath } from '../check.ts';
import { docsAmong } from '../checks/docs.ts';
import type { CheckId } from '../checks/index.ts';
import { filesInScope } from '../checks/skip.ts';
import type { Context } from '../context.ts';
import type { Finding } from '../findings/finding.ts';
import { archiveOf } from '../history/archive.ts';
import { type CauseGroup, causesOf } from '../report/causes.ts';
import type { Report } from '../report/report.ts';
import { runJobs, selectedChecks } from '../run.ts';
import type { Change } from '../transaction/change.ts';
import { isWithin } from '../workspace/paths.ts';
import { Draft } from './draft.ts';
import { type Mention, remainingMentions } from './mentions.ts';
import { type Move, recentMoves } from './moves.ts';
import { strayReferences } from './strays.ts';

export interface PlanOptions {
  cwd?: string;
  /** Only the references in the files under these paths are repaired. */
  paths?: readonly string[];
  /** Also refreshes drifted quotes from their sources. */
  quotes?: boolean;
  /** Is asked once for each cause that has suggested repairs, and gives those to make. */
  choose?: (group: CauseGroup, context: Context) => Promise<readonly Finding[]>;
  /** False for a file that cannot take an edit, as outside a sparse checkout. */
  isWritable?: (file: string) => boolean;
}

export interface FixPlan {
  /** Of the workspace as it is. */
  report: Report;
  changes: Change[];
  /** The workspace with the changes. */
  after: Context;
  repaired: Finding[];
  /** The findings whose suggested repairs were not made. */
  suggested: Finding[];
  mentions: Mention[];
}

const WITH_EDITS: readonly CheckId[] = ['links', 'quotes', 'skills', 'history'];

/** Real repairs end in two or three rounds. This only ends a cycle. */
const MOST_ROUNDS = 12;

export async function planFix(context: Context, options: PlanOptions = {}): Promise<FixPlan> {
  const report = await checkContext(context, { cwd: options.cwd, paths: options.paths });
  const files = filesUnder(context, options);
  const archive = await archiveOf(context);
  const moves = archive ? await recentMoves(context, archive, report.findings) : [];
  const draft = new Draft(context);
  const asked = new Set<string>();
  const isWanted = (finding: Finding): boolean =>
    finding.repair?.kind === 'safe' || (options.quotes === true && isRefresh(finding));

  let open = await repairsOnOffer(context, report.findings, moves, files, options);
  for (let round = 0; round < MOST_ROUNDS; round += 1) {
    // A person is asked only once the sure repairs are all made.
    const hasRepaired =
      draft.apply(open.filter(isWanted)) || draft.apply(await chosenAmong(draft.context, open, asked, options));
    if (!hasRepaired) break;
    open = await repairsOnOffer(draft.context, await findingsOf(draft.context, files), moves, files, options);
  }
  archive?.memory.save();
  return {
    report,
    changes: draft.changes,
    after: draft.context,
    repaired: draft.repaired,
    suggested: open.filter(({ repair }) => repair?.kind === 'suggested'),
    mentions: remainingMentions(draft.context, moves),
  };
}

export const isRefresh = ({ code, reason }: Finding): boolean =>
  code === 'QUOTE_DRIFT' && (reason === 'content-drifted' || reason === 'range-out-of-bounds');

function filesUnder(context: Context, { paths = [], cwd }: PlanOptions): readonly string[] {
  const roots = paths.map((path) => context.workspace.resolve(workspacePath(context, path, cwd)).path);
  return filesInScope(context).filter((file) => roots.length === 0 || roots.some((root) => isWithin(file, root)));
}

async function findingsOf(context: Context, files: readonly string[]): Promise<Finding[]> {
  const checks = selectedChecks(context).filter((check) => WITH_EDITS.includes(check));
  const jobs = checks.map((check) => ({ check, scope: { files, isWorkspace: false } }));
  return (await runJobs(context, jobs, { files })).findings;
}

/** The findings that have edits, one for each place. What a move proves wins over a match by name. */
async function repairsOnOffer(
  context: Context,
  findings: readonly Finding[],
  moves: readonly Move[],
  files: readonly string[],
  options: PlanOptions,
): Promise<Finding[]> {
  const archive = selectedChecks(context).includes('links') ? await archiveOf(context) : undefined;
  const strays = archive ? await strayReferences({ context, archive, moves }, docsAmong(context, files)) : [];
  const byPlace = new Map<string, Finding>();
  for (const finding of [...strays, ...findings]) {
    const place = [finding.file, finding.line, finding.column, finding.ref].join('\0');
    const edits = finding.repair?.edits ?? [];
    if (edits.length > 0 && !byPlace.has(place) && edits.every(({ file }) => options.isWritable?.(file) ?? true)) {
      byPlace.set(place, finding);
    }
  }
  return [...byPlace.values()];
}

async function chosenAmong(
  context: Context,
  open: readonly Finding[],
  asked: Set<string>,
  { choose }: PlanOptions,
): Promise<Finding[]> {
  if (!choose) return [];
  const findings = open.filter(({ key }) => !asked.has(key));
  const chosen: Finding[] = [];
  for (const { key } of findings) asked.add(key);
  for (const group of causesOf({ findings })) chosen.push(...(await choose(group, context)));
  return chosen;
}
