// Reads git. It starts the process itself: simple-git waits 50 ms after any command with no output, which is most of
// what a clean tree answers, and it cannot return the bytes of a batch of blobs.
import { AsyncLocalStorage } from 'node:async_hooks';
import { spawn, spawnSync } from 'node:child_process';
import { constants, getPriority, setPriority } from 'node:os';
import { openSpool, type Spool } from './spool.ts';

export class GitError extends Error {
  override name = 'GitError';
  /** Undefined when git did not start. */
  readonly exitCode: number | undefined;

  constructor(message: string, exitCode?: number) {
    super(message);
    this.exitCode = exitCode;
  }
}

const READ_ONLY = [
  // A read takes no lock, and starts no program that the repository names.
  'core.fsmonitor=false',
  'log.showSignature=false',
  'core.quotePath=false',
  // A user may have told git to look less closely at files, and it would then miss some edits.
  'core.trustctime=true',
  'core.checkStat=default',
];

const fetching = new AsyncLocalStorage<true>();

/**
 * Lets git fetch the objects that a partial clone lacks, as it does for any `git diff`. Outside this a read never uses
 * the network, since a walk through history could fetch all of it, piece by piece.
 */
export const withFetching = <T>(work: () => T): T => fetching.run(true, work);

/** A hook sets these for the folder that it starts in, and they would lead git back there from any other. */
export function environmentOutsideHook(): NodeJS.ProcessEnv {
  const { GIT_DIR: _dir, GIT_WORK_TREE: _tree, GIT_INDEX_FILE: _index, GIT_PREFIX: _prefix, ...rest } = process.env;
  return rest;
}

export function invocation(args: readonly string[]): { argv: string[]; env: NodeJS.ProcessEnv } {
  const mayFetch = fetching.getStore() === true;
  const settings = mayFetch ? READ_ONLY : [...READ_ONLY, 'protocol.allow=never'];
  return {
    argv: [...settings.flatMap((setting) => ['-c', setting]), ...args],
    env: {
      ...environmentOutsideHook(),
      GIT_OPTIONAL_LOCKS: '0',
      GIT_LITERAL_PATHSPECS: '1',
      ...(mayFetch ? { GIT_TERMINAL_PROMPT: '0' } : { GIT_NO_LAZY_FETCH: '1' }),
      LC_ALL: 'C',
    },
  };
}

export interface GitOptions {
  input?: string;
  /** Exit codes that are an answer and not a failure. The default is 0 alone. */
  accept?: readonly number[];
  /** In place of the repository's own index. */
  indexFile?: string;
}

export async function gitBytes(cwd: string, args: readonly string[], options: GitOptions = {}): Promise<Buffer> {
  return Buffer.concat([...(await outputOf(cwd, args, options))]);
}

/**
 * For long output. git goes on writing it while this process is too busy to empty a pipe, and `read` gets it in pieces,
 * so that it is never in memory as a whole.
 */
export async function readLongOutput<T>(
  cwd: string,
  args: readonly string[],
  read: (pieces: Iterable<Buffer>) => T,
  options: GitOptions = {},
): Promise<T> {
  const spool = openSpool();
  try {
    return read(await outputOf(cwd, args, options, spool));
  } finally {
    spool?.close();
  }
}

function outputOf(cwd: string, args: readonly string[], options: GitOptions, spool?: Spool): Promise<Iterable<Buffer>> {
  const { argv, env } = invocation(args);
  return new Promise((resolve, reject) => {
    const stdin = options.input === undefined ? 'ignore' : 'pipe';
    const child = spawn('git', argv, {
      cwd,
      env: { ...env, GIT_INDEX_FILE: options.indexFile },
      windowsHide: true,
      stdio: [stdin, spool?.descriptor ?? 'pipe', 'pipe'],
    });
    if (spool) giveWay(child.pid);
    const output: Buffer[] = [];
    let complaint = '';
    child.stdout?.on('data', (chunk: Buffer) => output.push(chunk));
    child.stderr?.on('data', (chunk: Buffer) => (complaint += chunk.toString()));
    // git may exit before it has read its input; the exit code then tells why.
    child.stdin?.on('error', () => {}).end(options.input);
    child.on('error', (error) => reject(new GitError(`git did not start: ${error.message}`)));
    child.on('close', (code) => {
      if ((options.accept ?? [0]).includes(code ?? -1)) return resolve(spool?.pieces() ?? output);
      const command = args.find((arg, index) => arg !== '-c' && args[index - 1] !== '-c');
      reject(new GitError(`git ${command}: ${complaint.trim() || `exit ${code}`}`, code ?? -1));
    });
  });
}

/** Long output is asked for ahead of need. On few cores it should take the time that the checks leave over. */
function giveWay(pid: number | undefined): void {
  try {
    if (pid !== undefined) setPriority(pid, Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
  } catch {
    // The process has ended, or the system forbids it.
  }
}

/** For long output that is needed as one text. */
export const longOutputOf = (cwd: string, args: readonly string[], options?: GitOptions): Promise<string> =>
  readLongOutput(cwd, args, (pieces) => Buffer.concat([...pieces]).toString(), options);

export async function git(cwd: string, args: readonly string[], options?: GitOptions): Promise<string> {
  return (await gitBytes(cwd, args, options)).toString();
}

/** The fields of output that was asked for with `-z`. */
export const fieldsOf = (output: string): string[] => output.split('\0').slice(0, -1);

/** For the rare answer that a synchronous question needs. Undefined when git has none. */
export function gitBytesNow(cwd: string, args: readonly string[], input?: string): Buffer | undefined {
  const { argv, env } = invocation(args);
  const { status, stdout } = spawnSync('git', argv, { cwd, env, input, maxBuffer: 2 ** 28, windowsHide: true });
  return status === 0 ? stdout : undefined;
}
