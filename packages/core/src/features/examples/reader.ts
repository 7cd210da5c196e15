// Reads a doc's fences as a person does, from the top down, and makes a module of each that uses the workspace.
import { whyFenceIsExempt } from '../../checks/wrong-on-purpose/index.ts';
import type { Context } from '../../context/context.ts';
import type { Fence } from '../../markdown/doc.ts';
import type { Fragment } from './fragment.ts';
import { guesser } from './free-names.ts';
import { PLATFORM } from './globals.ts';
import type { Import } from './names.ts';
import { doubledIn, Rivals } from './rivals.ts';
import { inSection } from './sections.ts';
import { entryFileOf } from './sources.ts';
import { type Example, EXAMPLE_PREFIX, isEarlierExample, isReadersModule, UNKNOWN } from './unit.ts';

/** Kiira compiles the fences of one `group` together, and apart from the others. `group=none` stands alone. */
const groupOf = ({ info }: Fence): string | undefined => /\bgroup=["']?([\w-]+)/.exec(info)?.[1];

/** The file that a fence shows, as in `[vite.config.ts]` or `title="src/app.ts"`. */
const titleOf = ({ info }: Fence): string | undefined => /[\w./-]+\.[cm]?[jt]sx?\b/.exec(info)?.[0];

/** An example exports its declarations under this prefix, since it may export some itself. */
const SHARED = '$shared_';

function statementOf({ local, from, name }: Import): string {
  const clause = name === '*' ? `* as ${local}` : `{ ${JSON.stringify(name)} as ${local} }`;
  return `import ${clause} from ${JSON.stringify(from)};`;
}

/** What each name means. Undefined is a name of the page's own whose type is not known. */
type Scope = Map<string, Import | undefined>;

const isInherited = (meaning: Import | undefined): boolean => meaning !== undefined && isEarlierExample(meaning.from);

export class Reader {
  readonly #context: Context;
  readonly #file: string;
  readonly #fragments: readonly Fragment[];
  /** Of the section around each fence. */
  readonly #labels: readonly string[][];
  readonly #scopes = new Map<string | undefined, Scope>();
  /** The imports so far of each file that the fences show. They come before those of other files. */
  readonly #importsByTitle = new Map<string | undefined, Scope>();
  readonly #bound: Set<string>;
  /** The first import of each name, for the fences above it. */
  readonly #firstImports: Scope;
  readonly #rivals: Rivals;
  readonly #guess: (name: string) => Import | undefined;
  readonly examples: Example[] = [];
  /** Every module that the examples load. */
  readonly specifiers = new Set<string>();
  /** The names that the page imports from each specifier. */
  readonly #namesFrom = new Map<string, Set<string>>();
  /** Specifiers, with the latest last. */
  readonly #importedSoFar = new Set<string>();

  constructor(context: Context, file: string, fragments: readonly Fragment[], labels: readonly string[][]) {
    this.#labels = labels;
    this.#context = context;
    this.#file = file;
    this.#fragments = fragments;
    this.#bound = new Set(fragments.flatMap(({ bound }) => bound));
    const imports = fragments.flatMap((fragment) => fragment.imports);
    this.#firstImports = new Map(imports.toReversed().map((it) => [it.local, it]));
    this.#rivals = new Rivals(context, fragments, labels);
    for (const { from, name } of imports)
      this.#namesFrom.set(from, (this.#namesFrom.get(from) ?? new Set<string>()).add(name));
    const specifiers = new Set(fragments.flatMap((fragment) => fragment.specifiers));
    this.#guess = guesser(context, file, [...specifiers].filter(this.#isOurs), (rivals) => this.#chooseTwin(rivals));
  }

  /**
   * A page that imports one name from each of these, as from a React and a Solid package, speaks of them all alike. The
   * one that it imported last is meant.
   */
  #chooseTwin(rivals: readonly string[]): string | undefined {
    const [first = [], ...others] = rivals.map((it) => this.#namesFrom.get(it) ?? new Set<string>());
    if (![...first].some((name) => others.every((names) => names.has(name)))) return undefined;
    const isRival = (specifier: string): boolean => rivals.includes(specifier);
    return [...this.#importedSoFar].findLast(isRival) ?? [...this.#namesFrom.keys()].find(isRival);
  }

  readonly #isOurs = (specifier: string): boolean =>
    isEarlierExample(specifier) || entryFileOf(this.#context, specifier) !== undefined;

  /** Returns why the fence is not compiled. */
  read(fence: Fence, index: number): string | undefined {
    const fragment = this.#fragments[index] as Fragment;
    const group = groupOf(fence);
    for (const { from } of fragment.imports) {
      this.#importedSoFar.delete(from);
      this.#importedSoFar.add(from);
    }
    if (group === 'none') return this.#take(fence, index, fragment, new Map());
    const title = titleOf(fence);
    const ofFile: Scope = this.#importsByTitle.get(title) ?? new Map();
    for (const [local, meaning] of ofFile) this.#scopeOf(group).set(local, meaning);
    const reason = this.#take(fence, index, fragment, this.#scopeOf(group));
    for (const it of fragment.imports) ofFile.set(it.local, it);
    for (const local of fragment.declared) ofFile.delete(local);
    if (title !== undefined) this.#importsByTitle.set(title, ofFile);
    const doubled = doubledIn(fragment);
    for (const scope of [this.#scopeOf(group), this.#scopeOf(undefined)]) {
      // After `(user) => user.name`, a bare `user` may as well mean that parameter.
      for (const local of fragment.bound) if (isInherited(scope.get(local))) scope.set(local, undefined);
      for (const it of fragment.imports) scope.set(it.local, it);
      for (const local of fragment.declared) {
        const isKnown = reason === undefined && !doubled.includes(local);
        scope.set(local, isKnown ? { local, from: EXAMPLE_PREFIX + index, name: SHARED + local } : undefined);
      }
    }
    return reason;
  }

  #scopeOf(group: string | undefined): Scope {
    if (!this.#scopes.has(group)) this.#scopes.set(group, new Map());
    return this.#scopes.get(group) as Scope;
  }

  #take(fence: Fence, index: number, fragment: Fragment, scope: Scope): string | undefined {
    const { syntax, code = fence.text, imports, declared, specifiers } = fragment;
    if (!syntax) return 'it does not parse as TypeScript or JavaScript';
    const own = new Set([...fragment.bound, ...imports.map(({ local }) => local)]);
    const guessed: string[] = [];
    const meanings = fragment.used.flatMap((name) => {
      if (own.has(name)) return [];
      if (scope.has(name)) return scope.get(name) ?? [];
      if (this.#bound.has(name)) return [];
      const meant = this.#firstImports.get(name) ?? this.#guess(name);
      if (meant) guessed.push(name);
      return meant ?? [];
    });
    const supplied = meanings.map((it) => inSection(this.#context, it, this.#labels[index] ?? []));
    const loaded = [...specifiers, ...supplied.map(({ from }) => from)];
    if (!loaded.some(this.#isOurs)) return 'it uses no workspace package whose source is known';
    const exempt = whyFenceIsExempt(this.#context, this.#file, fence);
    if (exempt) return exempt;
    if (/\bvalidate=["']?none\b/.test(fence.info)) return 'its info string says not to check its types';

    // For each use of a name that it cannot find, the compiler would search all globals for a likely spelling.
    const known = new Set([...own, ...supplied.map(({ local }) => local)]);
    const unknown = fragment.used.filter((name) => !known.has(name) && !PLATFORM.has(name) && !name.includes('-'));
    for (const specifier of [...loaded, UNKNOWN]) this.specifiers.add(specifier);
    const head = `import { ${unknown.join(', ')} } from '${UNKNOWN}';${supplied.map(statementOf).join('')}\n`;
    const imported = [...imports, ...supplied].filter(({ from }) => isReadersModule(from)).map(({ name }) => name);
    const shared = [...new Set(declared)].map((name) => `${name} as ${SHARED}${name}`);
    const ofFile = this.#importsByTitle.get(titleOf(fence));
    const isInDoubt = (it: Import): boolean => !ofFile?.has(it.local) && this.#rivals.exist(it, index);
    this.examples.push({
      index,
      syntax,
      code: `${head}${code}\n${shared.length > 0 ? `;export { ${shared.join(', ')} };` : ''}`,
      shift: head.length + fragment.shift,
      guessed,
      inherited: supplied.filter(isInherited).map(({ local }) => local),
      untyped: [...unknown, ...imported].filter((name) => /^[a-z][\w$]*$/.test(name)),
      doubled: [...doubledIn(fragment), ...supplied.filter(isInDoubt).map(({ local }) => local)],
    });
    return undefined;
  }
}
