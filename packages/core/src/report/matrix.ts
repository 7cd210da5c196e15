// The same run under each of the eight combinations of conventions.
import { checkContext, type CheckOptions } from '../check.ts';
import { CONVENTIONS, type Conventions } from '../config/settings.ts';
import { type Context, deriveContext } from '../context.ts';
import type { Report } from './report.ts';
import { conventionsOf } from './wording.ts';

const COMBINATIONS: Conventions[] = CONVENTIONS.case.flatMap((letterCase) =>
  CONVENTIONS.anchors.flatMap((anchors) => CONVENTIONS.quote.map((quote) => ({ case: letterCase, anchors, quote }))),
);

/** `report` is the run under the context's own conventions, and `options` are those that it was made with. */
export async function runMatrix(context: Context, report: Report, options: CheckOptions): Promise<Report[]> {
  const reports: Report[] = [];
  for (const settings of COMBINATIONS) {
    const isGiven = conventionsOf(settings) === conventionsOf(report.settings);
    // The spread keeps what else a caller has put on the context, such as local renders.
    const variant = { ...context, ...deriveContext(context, { settings }) };
    reports.push(isGiven ? report : await checkContext(variant, { ...options, all: false }));
  }
  return reports;
}
