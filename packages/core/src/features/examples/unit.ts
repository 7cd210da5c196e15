// What the compiler gets of one page, and the key under which its verdict is kept.
import { sha256 } from '../../base/hashes.ts';
import type { Context } from '../../context/context.ts';
import { membersAddedFor } from './additions.ts';
import type { Fragment, Syntax } from './fragment.ts';
import { entryFileOf, installedVersionOf, type Sources, type Summary, summaryOf } from './sources.ts';

/** An example imports from an earlier one under this prefix and its index. */
export const EXAMPLE_PREFIX = 'example:';

export const isEarlierExample = (specifier: string): boolean => specifier.startsWith(EXAMPLE_PREFIX);

/** The module that an example takes its undeclared names from. */
export const UNKNOWN = 'unknown:';

/** Whether a specifier stands for the reader's own code. */
export const isReadersModule = (specifier: string): boolean =>
  specifier === UNKNOWN || /^(?:\.\.?|[~@])\//.test(specifier);

/** One fence as the compiler gets it. */
export interface Example {
  /** Among the page's fences of TypeScript and JavaScript. */
  index: number;
  syntax: Syntax;
  code: string;
  /** An offset in `code`, less this, is an offset in the fence's text. */
  shift: number;
  /** The names that were taken for exports of the workspace. */
  guessed: string[];
  /** The variables that it takes from earlier fences. */
  inherited: string[];
  /** The variables that it takes from the reader's own code. */
  untyped: string[];
  /** The names with two meanings, of which the compiler may take the wrong one. */
  doubled: string[];
}

/** All that the compiler's verdict on a page depends on. It holds no place in the doc, so prose may change freely. */
export interface Unit {
  key: string;
  examples: Example[];
  /** By specifier. */
  entries: Map<string, Summary>;
  /** Every specifier in the examples. */
  specifiers: string[];
  /** The members that the page adds to some type. */
  added: Set<string>;
  /** Each `Interface.member` that is added by a package which the page's reader may have. */
  addedByPackages: string[];
  /** The members that the page reads of each variable that some example takes from elsewhere. */
  uses: Map<string, string[]>;
  /** The version of `@types/node`. */
  nodeTypes: string | undefined;
}

/** A unit that is about to be compiled. */
export interface LoadedUnit extends Unit {
  /** By specifier. */
  sources: Map<string, Sources>;
}

export function unitOf(
  context: Context,
  file: string,
  fragments: readonly Fragment[],
  examples: Example[],
  specifiers: string[],
): Unit {
  const entries = new Map<string, Summary>();
  for (const specifier of specifiers) {
    const entry = entryFileOf(context, specifier);
    if (entry !== undefined) entries.set(specifier, summaryOf(context, entry));
  }
  const addedByPackages = membersAddedFor(context, file, [
    ...new Set([...entries.values()].flatMap((it) => it.packages)),
  ]);
  const added = membersAddedIn(fragments);
  const uses = usesIn(fragments, new Set(examples.flatMap(({ guessed, inherited }) => [...guessed, ...inherited])));
  const nodeTypes = installedVersionOf(context, '@types/node', '.');
  const key = sha256(JSON.stringify([examples, [...entries], [...added], addedByPackages, [...uses], nodeTypes]));
  return { key, examples, entries, specifiers, added, addedByPackages, uses, nodeTypes };
}

/** A `declare module` block is left out of the example, so all that it names counts, with the types that it refers to. */
function membersAddedIn(fragments: readonly Fragment[]): Set<string> {
  const registered = new Set(fragments.flatMap((it) => it.registered));
  const types = fragments.flatMap((it) => it.types).filter(([name = '']) => registered.has(name));
  return new Set([...fragments.flatMap((it) => it.added), ...registered, ...types.flat()]);
}

function usesIn(fragments: readonly Fragment[], variables: ReadonlySet<string>): Unit['uses'] {
  const uses: Unit['uses'] = new Map(Array.from(variables, (variable) => [variable, []]));
  for (const access of new Set(fragments.flatMap((it) => it.accesses))) {
    const [variable = '', member = ''] = access.split('.');
    uses.get(variable)?.push(member);
  }
  return uses;
}
