import { counted } from '../../collections.ts';
import type { Quote } from '../../documents/doc.ts';
import { describeRange, parseUrl } from '../../documents/url.ts';
import type { Problem } from '../../findings/finding.ts';
import { sha256 } from '../../workspace/hashes.ts';
import { type Check, examineEach } from '../check.ts';
import { docsAmong, readDoc } from '../docs.ts';
import { isSameText } from './compare.ts';
import { judgeQuote, quotedLines, type QuoteVerdict } from './judge.ts';

export const check: Check = async (context, { files }) => {
  const drifts: { problem: Problem; quoted: string[]; source: string[] }[] = [];
  const outcome = examineEach(docsAmong(context, files), (file, { problems, references }) => {
    for (const quote of readDoc(context, file)?.quotes ?? []) {
      const result = judgeQuote(context, file, quote);
      const { line, column, ref } = quote;
      const { target, verdict } = result;
      const evidence = verdict === 'unverifiable' ? result.evidence : undefined;
      references.push({ kind: 'quote', file, line, column, ref, target, verdict, evidence });
      const problem = problemOf(file, quote, result);
      if (!problem) continue;
      problems.push(problem);
      if (verdict === 'content-drifted') drifts.push({ problem, quoted: quotedLines(quote), source: result.lines });
    }
  });
  // Most runs have no drift, and need not load the diff library.
  if (drifts.length === 0) return outcome;
  const { diffOf } = await import('./diff.ts');
  for (const { problem, quoted, source } of drifts) problem.diff = diffOf(quoted, source);
  return outcome;
};

function problemOf(file: string, quote: Quote, result: QuoteVerdict): Problem | undefined {
  const { line, column, ref } = quote;
  const { target } = result;
  const base = { code: 'QUOTE_DRIFT', file, line, column, ref, target } as const;
  const subject = `${target}#${parseUrl(ref).fragment}`;
  switch (result.verdict) {
    case 'source-missing': {
      const other = result.sameButForCase;
      const evidence = other ? `the letter case differs: it is ${other}` : `there is no file ${target}`;
      return { ...base, reason: result.verdict, evidence };
    }
    case 'range-out-of-bounds':
      return { ...base, reason: result.verdict, subject, evidence: `${target} has ${counted(result.length, 'line')}` };
    case 'quote-moved': {
      const places = result.places.slice(0, 5).map(describeRange);
      return { ...base, reason: result.verdict, evidence: `the text now stands at ${places.join(', ')}` };
    }
    case 'content-drifted': {
      const how = isSameText(quotedLines(quote), result.lines, 'normalised') ? ' in whitespace alone' : '';
      const state = sha256(result.lines.join('\n')).slice(0, 16);
      const evidence = `the quote differs from ${subject}${how}`;
      return { ...base, reason: result.verdict, subject, state, evidence };
    }
    default:
      return undefined;
  }
}
