import { sha256 } from './hashes.ts';

/** The questions that a piece of work asked of the workspace, with their answers. */
export class QuestionRecord {
  readonly #answers = new Map<string, string>();
  readonly #patterns = new Set<string>();
  /** The records of remembered work that this work used. They are shared, not copied, so many projects stay cheap. */
  readonly #parts = new Set<QuestionRecord>();
  #digest: string | undefined;

  has(question: string): boolean {
    return this.#answers.has(question);
  }

  add(question: string, answer: string, patterns: readonly string[]): void {
    this.#answers.set(question, answer);
    for (const pattern of patterns) this.#patterns.add(pattern);
  }

  include(part: QuestionRecord): void {
    this.#parts.add(part);
  }

  /** Sorted globs, relative to the root, for every path whose change could change an answer. */
  patterns(): string[] {
    const records = new Set<QuestionRecord>([this]);
    const patterns = new Set<string>();
    for (const record of records) {
      for (const pattern of record.#patterns) patterns.add(pattern);
      for (const part of record.#parts) records.add(part);
    }
    return [...patterns].sort();
  }

  /** Equal digests mean equal answers to equal questions. Ask only when the work is done. */
  digest(): string {
    this.#digest ??= sha256(
      JSON.stringify([
        [...this.#answers].map((pair) => pair.join('\0')).sort(),
        [...this.#parts].map((part) => part.digest()).sort(),
      ]),
    );
    return this.#digest;
  }
}
