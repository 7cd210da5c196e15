// The compiler's process, and JSON-RPC with it. TypeScript's own client would wait for ever on one that hangs or dies,
// print its crash on the user's terminal, and keep Node alive.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { setImmediate } from 'node:timers/promises';
import type { AsyncTransport, AsyncTransportResponse } from 'typescript-7/async/transport';
import { LIMITS } from '../../../base/limits.ts';

/** The compiler cannot go on. The message is worded to follow "the compiler". */
export class CompilerFailure extends Error {}

interface Answer {
  id?: number;
  result?: unknown;
  error?: { message: string };
}

/** Go collects garbage less often while memory is plentiful, which saves much of its time. The limit is a soft one. */
const GO_SETTINGS = { GOGC: '800', GOMEMLIMIT: '512MiB' };

export class CompilerProcess implements AsyncTransport {
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #waiting = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  #lastId = 0;
  #chunks: Buffer[] = [];
  /** How many more bytes the message in hand needs. */
  #lacking = 0;
  #complaints = '';
  #watchdog: NodeJS.Timeout | undefined;
  #silentSeconds = 0;
  #failure: CompilerFailure | undefined;

  constructor(binary: string, cwd: string) {
    const flags = ['--api', '--async', '--cwd', cwd, '--useCaseSensitiveFileNames=true'];
    const child = spawn(binary, flags, { env: { ...GO_SETTINGS, ...process.env }, windowsHide: true });
    this.#child = child;
    child.on('error', (error) => this.#fail(`could not start (${(error as NodeJS.ErrnoException).code})`));
    child.on('close', (code, signal) => {
      const isOutOfMemory = signal === 'SIGKILL' || /out of memory|cannot allocate/.test(this.#complaints);
      this.#fail(isOutOfMemory ? 'ran out of memory, or was killed' : `stopped (${signal ?? `exit code ${code}`})`);
    });
    child.stdin.on('error', () => {});
    child.stdout.on('data', (chunk: Buffer) => this.#receive(chunk));
    child.stderr.on('data', (chunk: Buffer) => (this.#complaints ||= chunk.toString()));
    // Only the watchdog keeps Node alive, and only while an answer is due.
    for (const handle of [child, ...(child.stdio as unknown as Socket[])]) handle.unref();
    process.once('exit', this.close);
  }

  get hasFailed(): boolean {
    return this.#failure !== undefined;
  }

  async request(method: string, payload: string): Promise<AsyncTransportResponse<string>> {
    const result = await this.#send(method, payload);
    return { value: JSON.stringify(result) ?? '', bytesSent: 0, bytesReceived: 0 };
  }

  async requestBinary(method: string, payload: Uint8Array): Promise<AsyncTransportResponse<Uint8Array>> {
    const result = (await this.#send(method, Buffer.from(payload).toString())) as { data: string } | null;
    return { value: new Uint8Array(Buffer.from(result?.data ?? '', 'base64')), bytesSent: 0, bytesReceived: 0 };
  }

  /** Resolves when all requests so far have left this process. */
  async flushed(): Promise<void> {
    await setImmediate();
    await new Promise((resolve) => this.#child.stdin.write('', resolve));
  }

  readonly close = (): void => this.#fail('was stopped');

  #send(method: string, params: string): Promise<unknown> {
    if (this.#failure) return Promise.reject(this.#failure);
    const id = ++this.#lastId;
    const body = `{"jsonrpc":"2.0","id":${id},"method":"${method}","params":${params || 'null'}}`;
    this.#child.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
    // Seconds are counted one by one, so that a time in which Node itself was busy counts as one.
    this.#watchdog ??= setInterval(() => {
      if (++this.#silentSeconds >= LIMITS.compilerSeconds) this.#fail(`gave no answer in ${LIMITS.compilerSeconds} s`);
    }, 1000);
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  #receive(chunk: Buffer): void {
    this.#chunks.push(chunk);
    if ((this.#lacking -= chunk.length) > 0) return;
    let rest = Buffer.concat(this.#chunks);
    for (let gap = rest.indexOf('\r\n\r\n'); gap >= 0; gap = rest.indexOf('\r\n\r\n')) {
      const end = gap + 4 + Number(/Content-Length: (\d+)/.exec(rest.toString('latin1', 0, gap))?.[1]);
      if ((this.#lacking = end - rest.length) > 0) break;
      try {
        this.#settle(JSON.parse(rest.toString('utf8', gap + 4, end)) as Answer);
      } catch {
        return this.#fail('gave an answer that cannot be read');
      }
      rest = rest.subarray(end);
    }
    this.#chunks = [rest];
  }

  #settle({ id = 0, result, error }: Answer): void {
    const asker = this.#waiting.get(id);
    this.#waiting.delete(id);
    this.#silentSeconds = 0;
    if (this.#waiting.size === 0) this.#rest();
    if (error) asker?.reject(new Error(error.message));
    else asker?.resolve(result);
  }

  #rest(): void {
    clearInterval(this.#watchdog);
    this.#watchdog = undefined;
  }

  #fail(message: string): void {
    this.#failure ??= new CompilerFailure(message);
    this.#rest();
    process.off('exit', this.close);
    this.#child.kill('SIGKILL');
    for (const { reject } of this.#waiting.values()) reject(this.#failure);
    this.#waiting.clear();
  }
}
