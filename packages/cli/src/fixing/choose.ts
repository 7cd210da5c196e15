// Goes through the suggested repairs with a person.
import { counted } from '#core/collections.ts';
import type { Context } from '#core/context.ts';
import type { Finding } from '#core/findings/finding.ts';
import { Draft } from '#core/fix/draft.ts';
import type { PlanOptions } from '#core/fix/plan.ts';
import { printable } from '#core/report/printable.ts';
import { colours, print } from '../output.ts';
import { printDiff } from '../writing.ts';
import type { Prompt } from './prompt.ts';

export function chooser(prompt: Prompt): PlanOptions['choose'] {
  let hasQuit = false;
  const ask = async (question: string, more: Record<string, string> = {}): Promise<string> => {
    const answer = hasQuit ? 'q' : await prompt.ask(question, { y: 'yes', n: 'no', ...more, q: 'quit asking' });
    hasQuit = answer === 'q';
    return answer;
  };

  return async ({ cause, lead, findings }, context) => {
    if (hasQuit) return [];
    print(`${colours.bold(printable(cause))}\n${printable(lead.evidence)}`);
    if (lead.repair?.note) print(printable(lead.repair.note));
    show(context, findings);
    const answer = await (findings.length > 1
      ? ask(`Make these ${counted(findings.length, 'repair')}?`, { e: 'each in turn' })
      : ask('Make this repair?'));
    if (answer !== 'e') return answer === 'y' ? findings : [];
    const chosen: Finding[] = [];
    for (const finding of findings) {
      if (!hasQuit) show(context, [finding]);
      if ((await ask('Make this repair?')) === 'y') chosen.push(finding);
    }
    return chosen;
  };
}

function show(context: Context, findings: readonly Finding[]): void {
  const draft = new Draft(context);
  draft.apply(findings);
  printDiff(draft.changes);
}
