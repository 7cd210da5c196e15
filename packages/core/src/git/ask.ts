// Keeps a git process that answers lines of input, for the length of a run. Following a file through history takes many
// small questions in turn, and starting a process costs a large Node process far more than any of them.
import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { GitError, invocation } from './git.ts';

class Listener {
  readonly #child: ChildProcess;
  readonly #closed: Promise<void>;
  #question: { last: Buffer; resolve(output: Buffer): void; reject(error: Error): void } | undefined;
  #chunks: Buffer[] = [];
  #tail = Buffer.alloc(0);
  #complaint = '';
  hasEnded = false;

  constructor(cwd: string, { argv, env }: ReturnType<typeof invocation>) {
    const child = spawn('git', argv, { cwd, env: { ...env, GIT_FLUSH: '1' }, windowsHide: true }) as ChildProcess;
    this.#child = child;
    // A process that did not start may have no streams.
    child.stdout?.on('data', (chunk: Buffer) => this.#receive(chunk));
    child.stderr?.on('data', (chunk: Buffer) => (this.#complaint += chunk.toString()));
    child.stdin?.on('error', () => {});
    this.#closed = new Promise((resolve) => {
      const fail = (error: GitError): void => {
        this.hasEnded = true;
        this.#question?.reject(error);
        resolve();
      };
      child.on('error', (error) => fail(new GitError(`git did not start: ${error.message}`)));
      child.on('close', (code) => fail(new GitError(`git: ${this.#complaint.trim() || `exit ${code}`}`, code ?? -1)));
    });
  }

  /** One question at a time. The answer is all that git writes before `last`. */
  ask(input: string, last: string): Promise<Buffer> {
    this.#child.stdin?.write(input);
    return new Promise((resolve, reject) => (this.#question = { last: Buffer.from(last), resolve, reject }));
  }

  end(): Promise<void> {
    this.#child.stdin?.end();
    return this.#closed;
  }

  #receive(chunk: Buffer): void {
    this.#chunks.push(chunk);
    const question = this.#question;
    if (!question) return;
    const { length } = question.last;
    this.#tail = Buffer.concat([this.#tail, chunk.subarray(-length)]).subarray(-length);
    if (!this.#tail.equals(question.last)) return;
    question.resolve(Buffer.concat(this.#chunks).subarray(0, -length));
    [this.#question, this.#chunks] = [undefined, []];
  }
}

/** By folder: how many runs are at work there, and the processes that wait for a question, by how they were started. */
const folders = new Map<string, { runs: number; resting: Map<string, Listener> }>();

/** Lets the questions that `work` asks in this folder share processes. None that waits is left when it ends. */
export async function keepingGit<T>(cwd: string, work: () => Promise<T>): Promise<T> {
  const folder = folders.get(cwd) ?? { runs: 0, resting: new Map<string, Listener>() };
  folders.set(cwd, folder);
  folder.runs += 1;
  try {
    return await work();
  } finally {
    if ((folder.runs -= 1) === 0) {
      folders.delete(cwd);
      await Promise.all(Array.from(folder.resting.values(), (listener) => listener.end()));
    }
  }
}

/**
 * Gives the output of a command for these lines of input. A random line follows them, and `echoOf` says what the command
 * writes for that line, which ends the answer. Throws `GitError`.
 */
export async function askGit(
  cwd: string,
  args: readonly string[],
  input: string,
  echoOf: (line: string) => string,
): Promise<Buffer> {
  const command = invocation(args);
  const [key, folder] = [command.argv.join(' '), folders.get(cwd)];
  const resting = folder?.resting.get(key);
  const listener = resting && !resting.hasEnded ? resting : new Listener(cwd, command);
  folder?.resting.delete(key);
  const end = `end-${randomUUID()}`;
  const output = await listener.ask(`${input}${end}\n`, echoOf(end));
  if (folder?.runs && !folder.resting.has(key)) folder.resting.set(key, listener);
  else await listener.end();
  return output;
}
