import { compareText, groupBy, isRecord } from '../collections.ts';
import { messageOf, UsageError } from '../errors.ts';
import { readJsonObject } from '../workspace/json.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Finding } from './finding.ts';

export const BASELINE_FILE = 'nx-stale.baseline.json';

/** Only `key` and `count` are compared. The rest lets a person review the file. */
export interface BaselineEntry {
  key: string;
  count: number;
  code?: string;
  reason?: string;
  file?: string;
  ref?: string;
}

/** The entries by key; empty when there is no baseline. */
export function readBaseline(workspace: Workspace): ReadonlyMap<string, BaselineEntry> {
  return workspace.memo('baseline', () => {
    try {
      const { schemaVersion, entries } = readJsonObject(workspace, BASELINE_FILE) ?? { schemaVersion: 1, entries: [] };
      if (schemaVersion !== 1)
        throw new Error(`this nx-stale reads schemaVersion 1, not ${JSON.stringify(schemaVersion)}`);
      if (!Array.isArray(entries) || !entries.every(isEntry))
        throw new Error('each of "entries" needs a key and a count');
      return new Map(entries.map((entry) => [entry.key, entry]));
    } catch (error) {
      throw new UsageError(`${BASELINE_FILE}: ${messageOf(error)}`);
    }
  });
}

const isEntry = (entry: unknown): entry is BaselineEntry =>
  isRecord(entry) && typeof entry.key === 'string' && Number.isInteger(entry.count);

/** Sorted, and one entry a line, so that two branches' changes merge. */
export function formatBaseline(findings: readonly Finding[]): string {
  const lines = [...groupBy(findings, ({ key }) => key)].map(([key, group]) => {
    const { code, reason, file, ref, target } = group[0] as Finding;
    return `    ${JSON.stringify({ file, code, reason, ref: ref ?? target, key, count: group.length })}`;
  });
  const entries = lines.length > 0 ? `\n${lines.sort(compareText).join(',\n')}\n  ` : '';
  return `{\n  "schemaVersion": 1,\n  "entries": [${entries}]\n}\n`;
}
