import fs from 'node:fs';
import { join } from 'node:path';
import type { Ignore } from 'ignore';
import { Unreadable, unlessUnreadable } from '../errors.ts';
import { gitBytesNow } from './git.ts';
import { sha256 } from './hashes.ts';
import { isIgnoredBy, parseIgnoreRules } from './ignore-rules.ts';
import { ancestorsOf, childOf } from './paths.ts';
import { anyCase, belowPattern, globPattern, pathPattern } from './patterns.ts';
import { QuestionRecord } from './record.ts';
import { follow, type Resolved, type Trail } from './resolve.ts';
import { decode, holdsText } from './text.ts';
import type { Tree } from './tree.ts';

const LOCKFILES = ['package-lock.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock', 'bun.lockb'];

type Remembered = { record: QuestionRecord | undefined } & ({ value: unknown } | { error: unknown });

/**
 * Answers the questions that checks ask about the tree, and records each with the paths that could change its answer.
 * Nx inputs and the cache digest are made from that record, so a cached check must learn everything through here.
 *
 * The patterns need only hold for the tree as it is now: if a change alters a verdict, the old run and the new one
 * part ways at some question that both asked, and the new run records it.
 */
export class Workspace {
  /** Not recorded. For choosing what to check, and for work that is never cached: history, notes, repairs. */
  readonly tree: Tree;
  readonly #isRecording: boolean;
  readonly #remembered = new Map<string, Remembered>();
  #record: QuestionRecord | undefined;

  constructor(tree: Tree, { recording = false } = {}) {
    this.tree = tree;
    this.#isRecording = recording;
  }

  /** Absolute. It must not reach a finding. */
  get root(): string {
    return this.tree.source.root;
  }

  /** Runs one piece of work at a time, and returns what it asked. */
  async record<T>(work: () => Promise<T>): Promise<{ result: T; record: QuestionRecord }> {
    if (!this.#isRecording || this.#record) throw new Error('this workspace cannot start a record');
    const record = (this.#record = new QuestionRecord());
    try {
      return { result: await work(), record };
    } finally {
      this.#record = undefined;
    }
  }

  /**
   * Computes a value once for each key. Later callers get its questions in their record too, which a cache of one's
   * own would lose. The key must cover everything that `compute` closes over.
   */
  memo<T>(key: string, compute: () => T): T {
    let known = this.#remembered.get(key);
    if (!known) {
      const outer = this.#record;
      const record = (this.#record = this.#isRecording ? new QuestionRecord() : undefined);
      try {
        known = { record, value: compute() };
      } catch (error) {
        known = { record, error };
      }
      this.#record = outer;
      this.#remembered.set(key, known);
    }
    if (known.record) this.#record?.include(known.record);
    if ('error' in known) throw known.error;
    return known.value as T;
  }

  /** Whether a file or symlink lies at exactly this path. Prefer it to `resolve` when probing for a config file. */
  has(path: string): boolean {
    const kind = this.tree.source.entries.get(path);
    this.#note(`has ${path}`, () => [kind ?? 'missing', [pathPattern(path)]]);
    return kind === 'file' || kind === 'symlink';
  }

  /** Follows symlinks in every segment. The path must be normal: see `joinPath`. */
  resolve(path: string): Resolved {
    const trail = follow(this.tree, path);
    this.#note(`resolve ${path}`, () => [`${trail.kind} ${trail.path}`, this.#patternsOf(trail)]);
    return trail;
  }

  /** Undefined unless the path leads to a file. Throws `Unreadable`. */
  read(path: string): Buffer | undefined {
    const { kind, path: real } = this.resolve(path);
    if (kind !== 'file') return undefined;
    const note = (answer: () => string): void => this.#note(`read ${real}`, () => [answer(), [pathPattern(real)]]);
    try {
      const bytes = this.tree.source.read(real);
      note(() => sha256(bytes));
      return bytes;
    } catch (error) {
      if (error instanceof Unreadable) note(() => error.message);
      throw error;
    }
  }

  /** Decoded, and without a BOM. */
  text(path: string): string | undefined {
    const bytes = this.read(path);
    return bytes && decode(bytes);
  }

  /** The files and symlinks below `dir` that match a glob in git's syntax, sorted. `dir` is plain text. */
  glob(glob: string, dir = '.'): readonly string[] {
    return this.memo(`glob ${dir}\0${glob}`, () => {
      const found = this.tree.matching(glob, dir);
      const pattern = childOf(dir === '.' ? dir : pathPattern(dir), globPattern(glob));
      this.#note(`glob ${pattern}`, () => [found.join('\0'), [pattern]]);
      return found;
    });
  }

  /** The real files and folders whose path is this one, letter case aside. */
  ignoringCase(path: string): readonly string[] {
    const found = this.tree.ignoringCase(path);
    this.#note(`case ${path}`, () => [found.join('\0'), [pathPattern(path), belowPattern(path)].map(anyCase)]);
    return found;
  }

  /** Whether the workspace's `.gitignore` files exclude the path, be it on disk or not. */
  isIgnored(path: string, { directory = false } = {}): boolean {
    const rulesOf = (dir: string): Ignore | undefined =>
      this.memo(`gitignore ${dir}`, () => {
        const file = childOf(dir, '.gitignore');
        const text = this.has(file) ? unlessUnreadable(() => this.text(file)) : undefined;
        return text === undefined ? undefined : parseIgnoreRules(text);
      });
    return path !== '.' && (path.split('/').includes('node_modules') || isIgnoredBy(rulesOf, path, directory));
  }

  /** The version of a package as Node would find it installed from `dir`. */
  installedVersion(name: string, dir: string): string | undefined {
    let version: string | undefined;
    if (/^(?:@[\w~-][\w.~-]*\/)?[\w~-][\w.~-]*$/.test(name)) {
      for (const folder of [dir, ...ancestorsOf(dir)]) {
        version ??= versionIn(join(this.root, folder, 'node_modules', name, 'package.json'));
      }
    }
    this.#note(`installed ${name} ${dir}`, () => [version ?? '', LOCKFILES]);
    return version;
  }

  /** The address of the git remote `origin`. It may hold a token, so it must not reach a finding. */
  originUrl(): string | undefined {
    return this.memo('origin', () => {
      const { repository } = this.tree.source;
      const output = repository && gitBytesNow(this.root, ['config', '--get', 'remote.origin.url']);
      const url = output?.toString().trim();
      // Only `owner/name` counts, so that clones over SSH and over HTTPS share cached results.
      this.#note('origin', () => [/([^/:]+\/[^/:]+?)(?:\.git)?\/?$/.exec(url ?? '')?.[1] ?? '', []]);
      return url;
    });
  }

  /** Where the root lies below the top of its repository: empty, or a path that ends in `/`. */
  gitPrefix(): string {
    const prefix = this.tree.source.repository?.prefix ?? '';
    this.#note('prefix', () => [prefix, []]);
    return prefix;
  }

  /** The files that hold this ASCII text. Any change can alter the answer, so only a whole-tree check may ask. */
  async filesWith(text: string): Promise<string[]> {
    const found = await this.memo(`search ${text}`, () => searchTree(this.tree, text));
    this.#note(`search ${text}`, () => [found.join('\0'), ['**/*']]);
    return found;
  }

  /** Puts a choice that was made from `tree` on the record. */
  noteChoice(name: string, choice: string, patterns: readonly string[]): void {
    this.#note(`choice ${name}`, () => [choice, patterns]);
  }

  #note(question: string, describe: () => [answer: string, patterns: readonly string[]]): void {
    if (this.#record && !this.#record.has(question)) this.#record.add(question, ...describe());
  }

  #patternsOf({ kind, path, passed, folders, absent }: Trail): string[] {
    // A folder cannot come or go unless each of its files does, so one of them stands for it.
    const witnesses = folders.flatMap((dir) => (dir === '.' ? [] : (this.tree.firstUnder(dir) ?? [])));
    const patterns = [...passed, ...witnesses, ...(kind === 'file' ? [path] : [])].map(pathPattern);
    return absent === undefined ? patterns : [...patterns, pathPattern(absent), belowPattern(absent)];
  }
}

async function searchTree({ source, paths }: Tree, text: string): Promise<string[]> {
  const read = (path: string): Buffer | undefined => unlessUnreadable(() => source.read(path));
  const suspects = new Set((await source.narrow?.(text)) ?? paths);
  return [...suspects].filter((path) => source.entries.get(path) === 'file' && holdsText(read(path), text)).sort();
}

function versionIn(file: string): string | undefined {
  try {
    if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) return undefined;
    const { version } = JSON.parse(decode(fs.readFileSync(file))) as { version?: unknown };
    return typeof version === 'string' ? version : undefined;
  } catch {
    return undefined;
  }
}
