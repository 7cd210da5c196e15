import { createInterface } from 'node:readline';
import { colours } from '../output.ts';

export interface Prompt {
  /** Gives the key of the answer. Enter alone gives `n`, and so does the end of the input. */
  ask(question: string, answers: Record<string, string>): Promise<string>;
  close(): void;
}

/** The terminal edits the line itself, so Ctrl-C ends the run as usual, and answers can come from a pipe too. */
export function openPrompt(): Prompt {
  const reader = createInterface({ input: process.stdin, terminal: false });
  const lines = reader[Symbol.asyncIterator]();
  return {
    async ask(question, answers) {
      const choices = Object.entries(answers);
      const legend = choices.map(([key, word]) => `[${key}]${word.slice(1)}`).join(', ');
      for (;;) {
        process.stdout.write(`${colours.bold(question)} ${legend} (default: no) `);
        const line = await lines.next();
        process.stdout.write(line.done || !process.stdin.isTTY ? '\n\n' : '\n');
        const typed = line.done ? '' : line.value.trim().toLowerCase();
        const key = typed === '' ? 'n' : choices.find(([, word]) => word.startsWith(typed))?.[0];
        if (key !== undefined) return key;
      }
    },
    close: () => reader.close(),
  };
}
