// Missing paths that are not links: in inline code, in a skill's sources, and behind a symlink.
import { readDoc } from '../checks/docs.ts';
import { readInlinePath } from '../checks/history/inline-paths.ts';
import { renamedSource, renameSourceEdits } from '../checks/skills/rename-source.ts';
import { readSkill } from '../checks/skills/skill.ts';
import { splitGlob } from '../checks/skills/source-ref.ts';
import { candidatePaths, locateSource } from '../checks/skills/sources.ts';
import type { Finding } from '../findings/finding.ts';
import { type Fate, fateOf } from '../history/fate.ts';
import { versionThatWrote } from '../history/lineage.ts';
import { currentLines } from '../history/substance.ts';
import { isGlob } from '../workspace/globs.ts';
import { dirOf, isWithin, relativePath } from '../workspace/paths.ts';
import { searchByName } from './by-name.ts';
import { type Diagnosis, type Inquiry, replacing } from './diagnosis.ts';
import { relativeLike } from './style.ts';
import { causeOf, type Lead, leadOf } from './trace.ts';

async function trace({ context, archive }: Inquiry, path: string | undefined): Promise<Lead | undefined> {
  const fate = archive && path !== undefined ? await fateOf(context, archive, path) : undefined;
  return fate && leadOf(context, fate);
}

const manual = (lead: Lead, note?: string): Diagnosis => ({
  evidence: lead.evidence,
  cause: causeOf(lead),
  repair: { kind: 'manual', ...(note && { note }) },
});

export async function diagnoseSymlink(inquiry: Inquiry, { file, target }: Finding): Promise<Diagnosis | undefined> {
  const lead = target === file ? undefined : await trace(inquiry, target);
  return lead && manual(lead, lead.target && `Point the symlink at ${relativePath(dirOf(file), lead.target)}.`);
}

export async function diagnoseInlinePath(inquiry: Inquiry, finding: Finding): Promise<Diagnosis | undefined> {
  const { context } = inquiry;
  const { file, line, column, target } = finding;
  const code = readDoc(context, file)?.inlinePaths.find((it) => it.line === line && it.column === column);
  const inline = code && readInlinePath(context, file, code.value);
  const lead = await trace(inquiry, target);
  if (!code || !inline || !lead?.fate) return undefined;
  const to = lead.target;
  if (to === undefined) return manual(lead);

  const { written } = inline;
  const base = inline.candidates.find(({ path }) => path === target)?.base ?? '.';
  const slash = written.endsWith('/') ? '/' : '';
  const fromBase = isWithin(to, base) || written.startsWith('.') ? [relativeLike(written, base, to + slash)] : [];
  const real = context.workspace.resolve(to).path;
  const path = [...fromBase, to + slash].find(
    (it) => !/[\s`|]/.test(it) && readInlinePath(context, file, it)?.found === real,
  );
  if (path === undefined) return manual(lead);
  const text = path + code.value.slice(written.length);
  return {
    ...manual(lead),
    repair: replacing(context, file, code, text, await wasTrueWhenWritten(inquiry, finding, lead.fate)),
  };
}

/** A sentence that was written after the move may well be about the move. */
async function wasTrueWhenWritten(
  { context, archive }: Inquiry,
  { file, line = 1 }: Finding,
  { commits: [moved] }: Fate,
): Promise<boolean> {
  const written =
    archive && (await versionThatWrote(context, archive, file, currentLines(context, file)[line - 1] ?? ''));
  return written !== undefined && !(moved && archive?.history.includes(written.commit, moved));
}

export async function diagnoseSource(
  inquiry: Inquiry,
  { file, ref = '', target }: Finding,
): Promise<Diagnosis | undefined> {
  const { context } = inquiry;
  const skill = readSkill(context, file);
  if (!skill || target === undefined) return undefined;
  const lead = (await traceSource(inquiry, file, candidatePaths(context, skill, ref))) ?? {
    target: undefined,
    isCertain: false,
  };
  const source = lead.target && renamedSource(context, skill, ref, lead.target);
  if (!lead.target || !source || locateSource(context, skill, source).files.length === 0) {
    return manual(lead, 'Review the skill, then correct the source or take it off the list.');
  }
  const edits = renameSourceEdits(context, file, ref, lead.target);
  return { ...manual(lead), repair: { kind: lead.isCertain ? 'safe' : 'suggested', replacement: source, edits } };
}

async function traceSource(inquiry: Inquiry, file: string, paths: readonly string[]): Promise<Lead | undefined> {
  for (const path of paths) {
    const [other, ...more] = inquiry.context.workspace.ignoringCase(path);
    if (other !== undefined) return { target: other, isCertain: more.length === 0 };
    const lead = await trace(inquiry, path);
    if (lead) return searchByName(inquiry, file, path, lead);
    // A glob moves with the folder above its wildcards.
    const { base, pattern } = splitGlob(path);
    const folder =
      isGlob(path) && !inquiry.context.workspace.tree.kindOf(base) ? await trace(inquiry, base) : undefined;
    if (folder) return { ...folder, target: folder.target && `${folder.target}/${pattern}` };
  }
  return paths[0] === undefined ? undefined : searchByName(inquiry, file, paths[0], undefined);
}
