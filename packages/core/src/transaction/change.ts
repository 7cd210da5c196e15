/** What a command wants done to one file. Null is a file that is absent. */
export interface Change {
  /** From the root, as the disk spells it. */
  path: string;
  /** The bytes that the plan was made from. The write is refused when the file holds others. */
  before: Buffer | null;
  after: Buffer | null;
  /** The permissions of a file that is created. A file that exists keeps its own. */
  mode?: number;
}

export const sameBytes = (a: Buffer | null, b: Buffer | null): boolean => (a && b ? a.equals(b) : a === b);

export const effective = (changes: readonly Change[]): Change[] =>
  changes.filter(({ before, after }) => !sameBytes(before, after));
