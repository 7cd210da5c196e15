import { isDoc, nameOf } from '../../base/paths.ts';
import { type Check, examineEach, type Outcome } from '../../checks/check.ts';
import { readDoc } from '../../checks/docs.ts';
import type { Problem } from '../../checks/finding.ts';
import type { Context } from '../../context/context.ts';
import { skipTest } from '../../context/skip.ts';
import type { Link } from '../../markdown/doc.ts';
import { parseUrl } from '../../markdown/url.ts';
import { declaredSites } from '../../sites/declared.ts';
import { RENDERERS, sitesOfRenderer } from '../../sites/known.ts';
import { isFound } from '../../sites/site.ts';
import { explained } from './faults.ts';
import { isInProviderFolder } from './references/agent-folders.ts';
import { isPlainTextDoc, referringFilesAmong } from './references/index.ts';
import { checkFileReferences } from './references/judge.ts';
import { type LinkVerdict, resolveLink } from './resolve.ts';

export const check: Check = {
  subjects: (context, files) => [
    ...referringFilesAmong(context, files),
    ...files.filter((file) => context.workspace.tree.kindOf(file) === 'symlink' && isForReaders(file)),
  ],

  examine(context, file, outcome) {
    const { kind, path } = context.workspace.resolve(file);
    if (kind === 'file' && path === file) return checkDoc(context, file, outcome);
    const problem = danglingProblem(context, file);
    if (problem) outcome.problems.push(problem);
  },

  examineWorkspace: checkSites,
};

/** A site that cannot be read leaves its links unverifiable, so the cause is said once, for the workspace. */
function checkSites(context: Context, { problems, hints }: Outcome): void {
  const isSkipped = skipTest(context);
  for (const renderer of Object.values(RENDERERS)) {
    const configs = [...sitesOfRenderer(context, renderer).byConfig.keys()].filter((file) => !isSkipped(file));
    problems.push(...examineEach(configs, (config) => renderer.validate(context, config)).problems);
  }
  for (const { home } of declaredSites(context)) {
    if (context.workspace.resolve(home).kind !== 'directory')
      hints.push(`"sites" names ${home}, which is not a folder`);
  }
}

export function checkDoc(context: Context, file: string, outcome: Outcome): void {
  if (isDoc(file) || nameOf(file) === 'llms.txt') checkLinks(context, file, outcome);
  checkFileReferences(context, file, outcome);
}

function checkLinks(context: Context, file: string, { problems, references }: Outcome): void {
  for (const link of readDoc(context, file)?.links ?? []) {
    const result = resolveLink(context, file, link);
    const { line, column, url: ref } = link;
    const { target, verdict } = result;
    const evidence = verdict === 'unverifiable' ? result.evidence : undefined;
    references.push({ kind: 'link', file, line, column, ref, target, verdict, evidence });
    const problem = problemOf(file, link, result);
    if (problem) problems.push(problem);
  }
}

function problemOf(file: string, { line, column, url: ref }: Link, result: LinkVerdict): Problem | undefined {
  if (isFound(result) || result.verdict === 'unverifiable') return undefined;
  const { verdict: reason, target = '.' } = result;
  const fault = explained({ ...result, target }, parseUrl(ref).fragment);
  return { code: 'BROKEN_REF', reason, file, line, column, ref, target, ...fault };
}

const isForReaders = (file: string): boolean => isDoc(file) || isPlainTextDoc(file) || isInProviderFolder(file);

function danglingProblem({ workspace }: Context, file: string): Problem | undefined {
  const { kind, path: target } = workspace.resolve(file);
  if (kind !== 'missing') return undefined;
  if (target !== file && workspace.isIgnored(target, { directory: !isDoc(target) })) {
    return {
      code: 'BROKEN_REF',
      reason: 'target-ignored',
      file,
      target,
      evidence: `it points at ${target}, which git ignores`,
    };
  }
  const absent = /[\r\n]$/.test(target) ? `${target.trimEnd()} with a line break at its end` : target;
  const evidence = target === file ? 'its symlinks form a loop' : `it points at ${absent}, which does not exist`;
  return { code: 'BROKEN_REF', reason: 'symlink-dangling', file, target, evidence };
}
