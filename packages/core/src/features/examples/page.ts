// A doc's fences of TypeScript and JavaScript, and which of them are compiled.
import { readDoc } from '../../checks/docs.ts';
import { whyDocIsExempt } from '../../checks/wrong-on-purpose/index.ts';
import { workspaceFolderOf } from '../../code/entries.ts';
import { splitSpecifier } from '../../code/subpath-map.ts';
import type { Context } from '../../context/context.ts';
import type { Fence } from '../../markdown/doc.ts';
import { languageOf } from '../../markdown/fences.ts';
import { memoized } from '../../workspace/memoized.ts';
import { docsOfVersion } from '../imports/doubts.ts';
import { fragmentOf } from './fragment.ts';
import { Reader } from './reader.ts';
import { labelsAround } from './sections.ts';
import { type Unit, unitOf } from './unit.ts';

export interface Page {
  fences: readonly Fence[];
  /** For each fence, why it is not compiled. */
  reasons: (string | undefined)[];
  unit?: Unit;
}

const TYPESCRIPT = /^(?:[cm]?ts|tsx|typescript|typescriptreact|twoslash)$/;
const JAVASCRIPT = /^(?:[cm]?js|jsx|javascript|javascriptreact)$/;

export const pageAt = memoized((context: Context, file: string): Page => {
  const isCode = (fence: Fence): boolean => [TYPESCRIPT, JAVASCRIPT].some((it) => it.test(languageOf(fence)));
  return pageOf(context, file, readDoc(context, file)?.fences.filter(isCode) ?? []);
});

export function pageOf(context: Context, file: string, fences: readonly Fence[]): Page {
  const exempt = fences.length > 0 ? whyDocIsExempt(context, file) : 'it has no examples';
  if (exempt) return { fences, reasons: fences.map(() => exempt) };
  const texts = fences.map((fence) => [fence.text, JAVASCRIPT.test(languageOf(fence))] as const);
  const fragments = context.parsed.derive('fragments', Buffer.from(JSON.stringify(texts)), () =>
    texts.map(([text, isJavaScript]) => fragmentOf(text, isJavaScript)),
  );
  const reader = new Reader(context, file, fragments, labelsAround(context.workspace.text(file) ?? '', fences));
  const reasons = fences.map((fence, index) => reader.read(fence, index));
  const { examples, specifiers } = reader;
  if (examples.length === 0) return { fences, reasons };
  const homes = [...specifiers].flatMap((it) => workspaceFolderOf(context, splitSpecifier(it).name) ?? []);
  const current = homes.map((home) => docsOfVersion(context, file, home)).find(Boolean);
  if (current)
    return { fences, reasons: reasons.map((it) => it ?? `the workspace's version has its docs in ${current}`) };
  return { fences, reasons, unit: unitOf(context, file, fragments, examples, [...specifiers].sort()) };
}
