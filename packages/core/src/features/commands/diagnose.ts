import { isWithin, relativePath } from '../../base/paths.ts';
import type { Finding, Repair } from '../../checks/finding.ts';
import type { Context } from '../../context/context.ts';
import { byHand, type Diagnoser, type Diagnosis, type DiagnosisInput, replacing } from '../../diagnosis/diagnosis.ts';
import { closest } from '../../diagnosis/similar.ts';
import { tracePath, withoutEdit } from '../../diagnosis/trace.ts';
import { type Commit, shortId } from '../../history/history.ts';
import { versionThatWrote } from '../../history/lineage.ts';
import { currentLines } from '../../history/substance.ts';
import { memoized } from '../../workspace/memoized.ts';
import type { Claim } from './claim.ts';
import { claimsIn } from './claims.ts';
import { needsRun } from './package-managers.ts';
import { namedFolders } from './projects.ts';
import { scriptChangeOf } from './renames.ts';
import { scriptsOf } from './scripts.ts';

const claimsByPlace = memoized(async (context: Context, file: string): Promise<Map<string, Claim>> => {
  const claims = await claimsIn(context, file);
  return new Map(claims.map((claim) => [`${claim.start.line}:${claim.start.column}`, claim]));
});

const withClaim =
  (diagnose: (input: DiagnosisInput, file: string, claim: Claim) => Promise<Diagnosis | undefined>): Diagnoser =>
  async (input, { file, line, column }) => {
    const claim = (await claimsByPlace(input.context, file)).get(`${line}:${column}`);
    return claim && diagnose(input, file, claim);
  };

export const diagnosers: Record<string, Diagnoser> = {
  'script-missing': withClaim(diagnoseScript),
  'file-missing': withClaim(diagnosePath),
  'project-missing': withClaim((input, file, claim) =>
    (claim.tried ? diagnosePath : diagnoseProject)(input, file, claim),
  ),
};

export const adviceFor = (_context: Context, { reason }: Finding): Repair =>
  byHand(
    reason === 'version-outdated'
      ? 'State the version that the repository asks for.'
      : 'Correct the command, or remove it.',
  );

/** Text that means the same in a shell, in JSON and in Markdown, with or without quotes around it. */
const NEEDS_NO_QUOTES = /^[\w@.][\w@./:+-]*$/;

function replace(context: Context, file: string, claim: Claim, text: string, isCertain: boolean): Repair {
  const { start, end, ref, mayMeanAnother } = claim;
  if (!NEEDS_NO_QUOTES.test(text.replace(/^run /, '')) || !NEEDS_NO_QUOTES.test(ref))
    return byHand(`Write ${text} in its place.`);
  return replacing(context, file, { start: start.offset, end: end.offset }, text, isCertain && !mayMeanAnother);
}

async function diagnoseScript(input: DiagnosisInput, file: string, claim: Claim): Promise<Diagnosis | undefined> {
  const { context, past } = input;
  const { use, name = '', tried = [] } = claim;
  const repairTo = (script: string, isCertain: boolean): Repair => {
    const run = use?.kind === 'script' && use.isShort && needsRun(use.tool, script) ? 'run ' : '';
    const isQuoted = /["']/.test(currentLines(context, file)[claim.start.line - 1]?.[claim.start.column - 2] ?? '');
    return run && isQuoted
      ? byHand(`Write run ${script} in its place.`)
      : replace(context, file, claim, run + script, isCertain);
  };
  const guess = closest(
    name,
    tried.flatMap(({ target }) => scriptsOf(context, target).names),
  );
  const suggestion: Repair = guess === undefined ? { kind: 'manual' } : repairTo(guess, false);
  for (const { target } of tried) {
    const change = past && (await scriptChangeOf(context, past, target, name));
    if (!change) continue;
    const { commit, renamedTo, isCertain } = change;
    const when = commit ? `in ${shortId(commit)}` : 'in the working tree';
    const lead = target === claim.target ? '' : `${claim.evidence}; `;
    if (renamedTo === undefined)
      return { evidence: `${lead}${name} was removed from ${target} ${when}`, repair: suggestion };
    const evidence = `${lead}${name} was ${isCertain ? 'renamed to' : 'replaced by'} ${renamedTo} in ${target}, ${when}`;
    return { evidence, repair: repairTo(renamedTo, isCertain && (await wasWrittenBefore(input, file, claim, commit))) };
  }
  return { repair: suggestion };
}

async function diagnosePath(input: DiagnosisInput, file: string, claim: Claim): Promise<Diagnosis | undefined> {
  const { ref, tried = [] } = claim;
  for (const { dir, target } of tried) {
    const lead = await tracePath(input, target);
    if (!lead) continue;
    if (lead.target === undefined) return withoutEdit(lead);
    const path = relativePath(dir, lead.target);
    // A file that is run by itself needs a slash, or the shell looks for it elsewhere.
    const needsDot =
      ref.startsWith('./') ||
      (claim.use?.kind === 'file' && !claim.use.tool && !claim.use.word.variable && !path.includes('/'));
    const text = `${needsDot && isWithin(lead.target, dir) ? './' : ''}${path}${ref.endsWith('/') ? '/' : ''}`;
    // With another extension it may need another program to run it.
    const isSameKind = /\.\w+$/.exec(path)?.[0] === /\.\w+$/.exec(target)?.[0];
    const isCertain =
      lead.isCertain &&
      isSameKind &&
      isWithin(lead.target, dir) &&
      (await wasWrittenBefore(input, file, claim, lead.commits?.[0]));
    return { ...withoutEdit(lead), repair: replace(input.context, file, claim, text, isCertain) };
  }
  return undefined;
}

async function diagnoseProject(
  { context }: DiagnosisInput,
  file: string,
  claim: Claim,
): Promise<Diagnosis | undefined> {
  const guess = closest(
    claim.ref,
    namedFolders(context).map(({ name }) => name),
  );
  return guess === undefined ? undefined : { repair: replace(context, file, claim, guess, false) };
}

/** A line that was written after a change cannot have meant what was there before it. */
async function wasWrittenBefore(
  { context, past }: DiagnosisInput,
  file: string,
  { start }: Claim,
  change: Commit | undefined,
): Promise<boolean> {
  if (!change) return true;
  const written =
    past && (await versionThatWrote(context, past, file, currentLines(context, file)[start.line - 1] ?? ''));
  return written !== undefined && !past?.history.includes(written.commit, change);
}
