// The exports of modules in one state of the repository, which may be a past one.
import type { Node } from 'oxc-parser';
import { sha256 } from '../../base/hashes.ts';
import { dirOf, joinPath } from '../../base/paths.ts';
import { commonJsExportsOf } from '../../code/commonjs.ts';
import { candidatesFor, isInstalled } from '../../code/files.ts';
import { type ModuleFacts, moduleFactsOf } from '../../code/module-facts.ts';
import { isScript } from '../../code/parse.ts';
import { resolveImport } from '../../code/resolve.ts';
import { declarationsIn } from '../../code/syntax.ts';
import type { Context } from '../../context/context.ts';
import type { Commit } from '../../history/history.ts';
import type { PastFiles } from '../../history/past-files.ts';
import { currentText } from '../../history/substance.ts';
import { memoized } from '../../workspace/memoized.ts';
import { programOf } from './likeness.ts';
import { type TextAt, textAt } from './loss.ts';

/** A file, and a name that it declares. */
export interface Origin {
  file: string;
  local: string;
}

/** A file, and the specifiers of its `export *`. */
export interface StarsOf {
  file: string;
  stars: readonly { from: string }[];
}

/** Versions and commits share most texts. */
const factsOfText = memoized((_context: Context): Map<string, ModuleFacts> => new Map());

/** Without a commit, those of the working tree. */
export const modulesAt = memoized((context: Context, past: PastFiles, commit: Commit | undefined): PastModules =>
  commit
    ? new PastModules(context, textAt(past, commit), (path) => past.history.had(commit, path))
    : new PastModules(
        context,
        async (path) => currentText(context, path),
        (path) => context.workspace.has(path),
      ),
);

export class PastModules {
  readonly #context: Context;
  readonly #textAt: TextAt;
  readonly #has: (path: string) => boolean;
  readonly #facts = new Map<string, Promise<ModuleFacts>>();

  constructor(context: Context, read: TextAt, has: (path: string) => boolean) {
    this.#context = context;
    this.#textAt = read;
    this.#has = has;
  }

  /** A package is taken to lie where it does today, since its manifest and tsconfig would have to be read at the commit. */
  #resolve(from: string, specifier: string): string[] {
    const file = specifier.startsWith('.') && candidatesFor(joinPath(dirOf(from), specifier)).find(this.#has);
    return file ? [file] : resolveImport(this.#context, from, specifier).files.filter((it) => !isInstalled(it));
  }

  async lists(file: string, name: string): Promise<boolean> {
    return (await this.#factsOf(file)).exports.some((it) => it.name === name);
  }

  /** Reads the files and all that their `export *` reach, the nearest first. It does not go on to those in `known`. */
  async throughStars<T extends StarsOf>(
    files: readonly string[],
    read: (file: string) => Promise<T>,
    known?: ReadonlySet<string>,
  ): Promise<T[]> {
    const all: T[] = [];
    const reached = new Set(files);
    for (let level = [...reached]; level.length > 0;) {
      const found = await Promise.all(level.map(read));
      all.push(...found);
      const next = found.flatMap(({ file, stars }) => stars.flatMap(({ from }) => this.#resolve(file, from)));
      level = [...new Set(next)].filter((file) => !reached.has(file) && !known?.has(file));
      for (const file of level) reached.add(file);
    }
    return all;
  }

  /** Each exported name, with the file that lists it. */
  async exportsOf(files: readonly string[]): Promise<Map<string, string>> {
    const names = new Map<string, string>();
    const modules = await this.throughStars(files, async (file) => ({ file, ...(await this.#factsOf(file)) }));
    for (const { file, exports } of modules) for (const { name } of exports) names.set(name, names.get(name) ?? file);
    return names;
  }

  /** Undefined when the way leads out of the repository, or round in a circle. */
  async originOf(listedIn: string, name: string, hops = 0): Promise<Origin | undefined> {
    const fact = (await this.#factsOf(listedIn)).exports.find((it) => it.name === name);
    if (!fact || hops > 20) return undefined;
    if (fact.from === undefined) return { file: listedIn, local: fact.local };
    const files = this.#resolve(listedIn, fact.from);
    if (fact.local === '*') return files[0] === undefined ? undefined : { file: files[0], local: '*' };
    const next = (await this.exportsOf(files)).get(fact.local);
    return next === undefined ? undefined : this.originOf(next, fact.local, hops + 1);
  }

  async nodesOf({ file, local }: Origin): Promise<Node[]> {
    const program = programOf(file, await this.#textAt(file));
    if (!program) return [];
    const assigned = (): Node[] =>
      commonJsExportsOf(program).named.flatMap(([name, node]) => (name === local ? node : []));
    return declarationsIn(program).get(local) ?? assigned();
  }

  /** How many names its file declares before it. */
  async positionOf({ file, local }: Origin): Promise<number> {
    const program = programOf(file, await this.#textAt(file));
    return program ? [...declarationsIn(program).keys()].indexOf(local) : -1;
  }

  #factsOf(file: string): Promise<ModuleFacts> {
    const facts = this.#facts.get(file) ?? this.#textAt(file).then((text) => this.#parse(file, text));
    this.#facts.set(file, facts);
    return facts;
  }

  #parse(file: string, text: string): ModuleFacts {
    const [known, key] = [factsOfText(this.#context), `${file} ${sha256(text)}`];
    if (!known.has(key)) known.set(key, moduleFactsOf(file, isScript(file) ? text : ''));
    return known.get(key) as ModuleFacts;
  }
}
