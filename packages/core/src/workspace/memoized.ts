// Results that are worked out once in a run. With a plain Map, only the first caller's record would get the questions.
import type { NarrowAnswer, QuestionRecord } from './record.ts';
import { Workspace } from './workspace.ts';

type Owner = Workspace | { workspace: Workspace };

/** One level for each argument. */
class Slot {
  next: Map<unknown, Slot> | undefined = undefined;
  outcome: 'unknown' | 'returned' | 'thrown' = 'unknown';
  value: unknown = undefined;
  record: QuestionRecord | undefined = undefined;

  below(arg: unknown): Slot {
    let slot = (this.next ??= new Map()).get(arg);
    if (!slot) this.next.set(arg, (slot = new Slot()));
    return slot;
  }

  fill(workspace: Workspace, compute: () => unknown): void {
    const record = workspace.newRecord();
    try {
      this.value = workspace.onRecord(record, compute);
      this.outcome = 'returned';
    } catch (error) {
      this.value = error;
      this.outcome = 'thrown';
    }
    this.record = record;
  }
}

const workspaceOf = (owner: Owner): Workspace => (owner instanceof Workspace ? owner : owner.workspace);

/**
 * Runs `compute` once for each workspace and list of arguments, which are compared as the keys of a Map are. Every
 * caller gets the questions that it asked on its own record. Callers share the value, and must not change it.
 */
export function memoized<First extends Owner, Args extends unknown[], Value>(
  compute: (owner: First, ...args: Args) => Value,
): (owner: First, ...args: Args) => Value {
  const slots = new WeakMap<Workspace, Slot>();
  return (owner, ...args) => {
    const workspace = workspaceOf(owner);
    let slot = slots.get(workspace);
    if (!slot) slots.set(workspace, (slot = new Slot()));
    for (let at = 0; at < args.length; at += 1) slot = slot.below(args[at]);
    if (slot.outcome === 'unknown') slot.fill(workspace, () => compute(owner, ...args));
    workspace.include(slot.record);
    if (slot.outcome === 'thrown') throw slot.value;
    return slot.value as Value;
  };
}

const narrowQuestions = new Map<string, (owner: never, ...args: string[]) => { record?: QuestionRecord }>();

/** Gives the record of a narrow question that an earlier run asked, if all that it rests on still holds. */
export type EarlierAnswers = (name: string, args: readonly string[]) => QuestionRecord | undefined;

const earlierAnswers = new WeakMap<Workspace, EarlierAnswers>();

export const useEarlierAnswers = (workspace: Workspace, answers: EarlierAnswers): void =>
  void earlierAnswers.set(workspace, answers);

/** With `never` in place of each function. So a Set, a Map, a Buffer or a promise, which JSON would lose, does not fit. */
type Plain<Value> = Value extends (...args: never) => unknown
  ? never
  : Value extends object
    ? { [Key in keyof Value]: Plain<Value[Key]> }
    : Value;

/**
 * Like `memoized`, but a caller depends on the answer alone: when the files behind it change and the answer does not,
 * the caller's stored result still holds. The answer is stored too, and a later run gets it without `compute`.
 * So it must be small, and plain JSON with a fixed order. Runs that differ in `only`, `git` or `published` share it, so
 * it must not depend on those. `name` must be unique.
 * `patternsFor` gives the Nx inputs, where fewer paths than those that `compute` reads can change this answer.
 */
export function narrowQuestion<First extends { workspace: Workspace }, Args extends string[], Value>(
  name: string,
  compute: ((context: First, ...args: Args) => Value) & NoInfer<(...args: never) => Plain<Value>>,
  patternsFor?: (context: First, answer: Value, ...args: Args) => readonly string[],
): (context: First, ...args: Args) => Value {
  const ask = memoized((context: First, ...args: Args) => {
    const { workspace } = context;
    const earlier = earlierAnswers.get(workspace)?.(name, args);
    if (earlier?.narrow) {
      workspace.include(earlier);
      const { answer } = earlier.narrow;
      return { value: (answer === '' ? undefined : JSON.parse(answer)) as Value, record: earlier };
    }
    const record = workspace.newRecord();
    try {
      const value = workspace.onRecord(record, () => compute(context, ...args));
      if (record) {
        const answer = JSON.stringify(value) ?? '';
        record.narrow = { name, args, answer, patterns: patternsFor?.(context, value, ...args) };
      }
      return { value, record };
    } finally {
      // After an error there is no answer, and the caller depends on all that led to it.
      workspace.include(record);
    }
  });
  narrowQuestions.set(name, (owner, ...args) => ask(owner, ...(args as Args)));
  return (context, ...args) => ask(context, ...args).value;
}

/** The record of a narrow question as it is answered now. Undefined when its module is not loaded, or it fails. */
export function askAgain(context: { workspace: Workspace }, { name, args }: NarrowAnswer): QuestionRecord | undefined {
  try {
    return context.workspace.onRecord(undefined, () => narrowQuestions.get(name)?.(context as never, ...args).record);
  } catch {
    return undefined;
  }
}
