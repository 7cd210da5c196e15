import { dirOf, isWithin, joinPath } from '../../base/paths.ts';
import { isContributorsDoc } from '../../checks/contributors.ts';
import { readDoc } from '../../checks/docs.ts';
import type { Finding, Repair } from '../../checks/finding.ts';
import type { Context } from '../../context/context.ts';
import { byHand, type Diagnoser, type Diagnosis, type DiagnosisInput, replacing } from '../../diagnosis/diagnosis.ts';
import { relativeLike } from '../../diagnosis/style.ts';
import { tracePath, withoutEdit } from '../../diagnosis/trace.ts';
import { versionThatWrote } from '../../history/lineage.ts';
import type { PathMoves } from '../../history/path-moves.ts';
import { currentLines } from '../../history/substance.ts';
import type { InlineCode } from '../../markdown/doc.ts';
import { inlinePathsOf } from '../../markdown/inline-code.ts';
import { siteOf } from '../../sites/index.ts';
import { diagnoseAny } from '../links/diagnose.ts';
import { inlineReference } from '../links/references/inline-paths.ts';
import { diagnoseReference } from '../links/references/repair.ts';
import { readInlinePath } from './inline-paths.ts';

export const diagnosers: Record<string, Diagnoser> = {
  'inline-path-missing': diagnoseInlinePath,
  'lines-moved': diagnoseMovedLines,
};

const MAY_BE_CURRENT =
  'The edit may change no output. With --check in place of --yes, the command tells and writes nothing.';

export const adviceFor = async (context: Context, finding: Finding): Promise<Repair> =>
  finding.reason === 'sources-changed'
    ? (await import('../renders/generators/advice.ts')).regenerateAdvice(context, finding, '--yes', MAY_BE_CURRENT)
    : byHand(
        finding.code === 'BROKEN_REF'
          ? 'Point the reference at what it means, or remove it.'
          : 'Read the named commits, then update the doc. Committing an edit to it clears this.',
      );

const codeAt = (context: Context, { file, line, column }: Finding): InlineCode | undefined =>
  inlinePathsOf(readDoc(context, file)).find((it) => it.line === line && it.column === column);

function diagnoseMovedLines(input: DiagnosisInput, finding: Finding): Promise<Diagnosis | undefined> {
  const code = codeAt(input.context, finding);
  if (!code || code.value !== finding.ref) return diagnoseAny(input, finding);
  return diagnoseReference(input, finding.file, inlineReference(code, code.value.search(/[:#]/)));
}

async function diagnoseInlinePath(input: DiagnosisInput, finding: Finding): Promise<Diagnosis | undefined> {
  const { context } = input;
  const { file, target } = finding;
  const code = codeAt(context, finding);
  const inline = code && readInlinePath(context, file, code.value);
  const lead = await tracePath(input, target);
  if (!code || !inline || !lead?.pathMoves) return diagnoseAny(input, finding);
  const to = lead.target;
  if (to === undefined) return withoutEdit(lead);

  const { written } = inline;
  const base = inline.candidates.find(({ path }) => path === target)?.base;
  if (base === undefined) return diagnoseAny(input, finding);
  const slash = written.endsWith('/') ? '/' : '';
  const fromBase = isWithin(to, base) || written.startsWith('.') ? [relativeLike(written, base, to + slash)] : [];
  const real = context.workspace.resolve(to).path;
  const path = [...fromBase, to + slash].find(
    (it) => !/[\s`|]/.test(it) && readInlinePath(context, file, it)?.found === real,
  );
  if (path === undefined) return withoutEdit(lead);
  const text = path + code.value.slice(written.length);
  const isCertain =
    lead.isCertain &&
    !mayBeReadersOwn(context, file, written, base) &&
    (await wasTrueWhenWritten(input, finding, lead.pathMoves));
  return { ...withoutEdit(lead), repair: replacing(context, file, code, text, isCertain) };
}

/** Many projects have a `scripts/`, and the project of a docs site has the same layout as its readers' projects. */
function mayBeReadersOwn(context: Context, file: string, written: string, base: string): boolean {
  if (dirOf(file) === '.' || isContributorsDoc(context, file)) return false;
  return base === '.' ? !joinPath('.', written).includes('/') : siteOf(context, file) !== undefined;
}

/** A sentence that was written after the move may well be about the move. */
async function wasTrueWhenWritten(
  { context, past }: DiagnosisInput,
  { file, line = 1 }: Finding,
  { commits: [moved] }: PathMoves,
): Promise<boolean> {
  const written = past && (await versionThatWrote(context, past, file, currentLines(context, file)[line - 1] ?? ''));
  return written !== undefined && !(moved && past?.history.includes(written.commit, moved));
}
