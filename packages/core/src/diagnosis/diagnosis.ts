// What the parts of diagnosis share.
import type { Context } from '../context.ts';
import type { Span } from '../documents/doc.ts';
import type { Finding, Repair, TextEdit } from '../findings/finding.ts';
import type { Archive } from '../history/archive.ts';
import { decode, locator } from '../workspace/text.ts';

export interface Inquiry {
  context: Context;
  /** Undefined without history. */
  archive: Archive | undefined;
}

/** What is given replaces the finding's own. */
export interface Diagnosis {
  evidence?: string;
  cause?: string;
  repair: Repair;
}

export type Diagnoser = (inquiry: Inquiry, finding: Finding) => Promise<Diagnosis | undefined>;

/** Read once, so that all edits to a file are made from one content. */
export function bytesOf({ workspace }: Context, file: string): Buffer {
  return workspace.memo(`bytes ${file}`, () => workspace.read(file) ?? Buffer.alloc(0));
}

/** The decoded text that a doc's spans refer to. */
export function sourceOf(context: Context, file: string): string {
  return context.workspace.memo(`source ${file}`, () => decode(bytesOf(context, file)));
}

export function editOf(context: Context, file: string, { start, end }: Span, text: string): TextEdit {
  const pointAt = context.workspace.memo(`locator ${file}`, () => locator(sourceOf(context, file)));
  return { file, start: pointAt(start), end: pointAt(end), text };
}

/** The repair that puts other text in the place of one reference. */
export function replacing(context: Context, file: string, span: Span, text: string, isCertain: boolean): Repair {
  return { kind: isCertain ? 'safe' : 'suggested', replacement: text, edits: [editOf(context, file, span, text)] };
}
