import { counted } from '../collections.ts';
import { readDoc } from '../checks/docs.ts';
import type { Context } from '../context.ts';
import { unlessUnreadable } from '../errors.ts';
import { isDoc } from '../workspace/paths.ts';
import { BASELINE_FILE, type BaselineEntry, readBaseline } from './baseline.ts';
import type { Finding } from './finding.ts';
import { readIgnoreFiles } from './ignore-files.ts';

export interface Suppression {
  kept: Finding[];
  /** By an ignore file or a comment. */
  ignored: Finding[];
  /** By the baseline. */
  accepted: Finding[];
}

export const isSuppressible = ({ code }: Finding): boolean => code !== 'VCS_CONFLICT_MARKER';

function isUnderComment(context: Context, { file, line }: Finding): boolean {
  if (line === undefined || !isDoc(file)) return false;
  return unlessUnreadable(() => readDoc(context, file))?.ignoredLines.includes(line) ?? false;
}

export function suppress(context: Context, findings: readonly Finding[]): Suppression {
  const ignoreFiles = readIgnoreFiles(context.workspace);
  const baseline = context.settings.baseline ? readBaseline(context.workspace) : undefined;
  const result: Suppression = { kept: [], ignored: [], accepted: [] };
  const uses = new Map<string, number>();
  for (const finding of findings) {
    const used = uses.get(finding.key) ?? 0;
    if (!isSuppressible(finding)) {
      result.kept.push(finding);
    } else if (ignoreFiles.some((file) => file.ignores(finding)) || isUnderComment(context, finding)) {
      result.ignored.push(finding);
    } else if (used < (baseline?.get(finding.key)?.count ?? 0)) {
      uses.set(finding.key, used + 1);
      result.accepted.push(finding);
    } else {
      result.kept.push(finding);
    }
  }
  return result;
}

/** The entries that accept more findings than there are. */
function unneededEntries(context: Context, findings: readonly Finding[]): BaselineEntry[] {
  const counts = new Map<string, number>();
  for (const { key } of findings) counts.set(key, (counts.get(key) ?? 0) + 1);
  return [...readBaseline(context.workspace).values()].filter(({ key, count }) => count > (counts.get(key) ?? 0));
}

/** Names suppressions that do nothing. Only a run of every check on the whole workspace can tell. */
export function deadSuppressionHints(context: Context, { ignored, accepted }: Suppression): string[] {
  const hints = readIgnoreFiles(context.workspace).flatMap(({ name, patterns, matcherOf }) =>
    patterns
      .filter((pattern) => !ignored.some(matcherOf(pattern)))
      .map((pattern) => `${name}: "${pattern}" matches no finding`),
  );
  const unneeded = context.settings.baseline ? unneededEntries(context, accepted).length : 0;
  if (unneeded > 0) {
    hints.push(
      `${BASELINE_FILE}: ${counted(unneeded, 'entry is', 'entries are')} no longer needed; \`nx-stale baseline --prune\` tidies it`,
    );
  }
  return hints;
}
