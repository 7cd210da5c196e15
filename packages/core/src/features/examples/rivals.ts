// Names that could mean two things in a fence. The compiler takes one, so an error about such a name proves nothing.
import { groupBy } from '../../base/collections.ts';
import { splitSpecifier } from '../../code/subpath-map.ts';
import type { Context } from '../../context/context.ts';
import type { Fragment } from './fragment.ts';
import { originOf } from './free-names.ts';
import { PLATFORM } from './globals.ts';
import type { Import } from './names.ts';
import { entryFileOf } from './sources.ts';
import { isEarlierExample, isReadersModule } from './unit.ts';

/** Those that the fence itself declares twice. An import that is repeated means the same each time. */
export function doubledIn({ declared, imports }: Fragment): string[] {
  const distinct = new Map(imports.map(({ local, from, name }) => [`${local} ${name} ${from}`, local]));
  const names = [...declared, ...distinct.values()];
  return [...groupBy(names, (name) => name)].flatMap(([name, same]) => (same.length > 1 ? name : []));
}

/** For the names that a fence takes from the rest of its page. */
export class Rivals {
  readonly #context: Context;
  readonly #fragments: readonly Fragment[];
  /** Of the section around each fence. */
  readonly #labels: readonly string[][];
  readonly #importsByName: Map<string, Import[]>;

  constructor(context: Context, fragments: readonly Fragment[], labels: readonly string[][]) {
    this.#context = context;
    this.#fragments = fragments;
    this.#labels = labels;
    this.#importsByName = groupBy(
      fragments.flatMap(({ imports }) => imports),
      ({ local }) => local,
    );
  }

  /** Whether the fence at this index may mean something else by the name. */
  exist(meaning: Import, index: number): boolean {
    const { local, from } = meaning;
    if (isEarlierExample(from)) return this.#isMadeTwoWays(local);
    if (PLATFORM.has(local)) return true;
    const others = (this.#importsByName.get(local) ?? []).filter((it) => it.from !== from && !isReadersModule(it.from));
    if (others.length === 0 || !this.#isOurs(meaning)) return false;
    return this.#isOfOtherTab(meaning, index) || others.some((other) => this.#isOtherThing(other, meaning));
  }

  readonly #isOurs = ({ from }: Import): boolean => entryFileOf(this.#context, from) !== undefined;

  /** Fences declare the variable with one name from two packages, as with a client's `init` and a server's. */
  #isMadeTwoWays(variable: string): boolean {
    const imports = this.#fragments.flatMap((it) => (it.declared.includes(variable) ? it.imports : []));
    const byName = groupBy(imports.filter(this.#isOurs), ({ local }) => local);
    return [...byName.values()].some((same) => same.some(({ from }) => from !== same[0]?.from));
  }

  #isOfOtherTab({ local, from }: Import, index: number): boolean {
    const importsIt = ({ imports }: Fragment): boolean => imports.some((it) => it.local === local && it.from === from);
    const tab = this.#labels[this.#fragments.slice(0, index).findLastIndex(importsIt)]?.join() ?? '';
    return tab !== '' && tab !== this.#labels[index]?.join();
  }

  /** Another library's, or another entry point's. Twin packages, as for React and Solid, take turns down a page. */
  #isOtherThing(other: Import, own: Import): boolean {
    if (!this.#isOurs(other)) return true;
    if (splitSpecifier(other.from).name !== splitSpecifier(own.from).name) return false;
    return originOf(this.#context, other.from, other.name) !== originOf(this.#context, own.from, own.name);
  }
}
