import { printable } from '../printable.ts';
import type { Report } from '../report.ts';

export interface TextOptions {
  colour?: boolean;
  /** A file's text, for code frames. */
  sourceOf?: (file: string) => string | undefined;
}

export function formatText({ findings, summary }: Report, _options: TextOptions = {}): string {
  const lines = findings.map((f) =>
    printable(`${f.tier} ${f.code} ${f.reason} ${f.file}:${f.line ?? 1} ${f.ref ?? ''}: ${f.evidence}`),
  );
  return [...lines, `${summary.blocking} blocking, ${summary.advisory} advisory`].join('\n');
}
