// Which export of the workspace a reader takes a name for, when its page neither imports nor declares it.
import { groupBy, isRecord } from '../../base/collections.ts';
import { ancestorsOf, childOf, dirOf, nameOf } from '../../base/paths.ts';
import { entryOf, specifiersOf, workspaceFolderOf } from '../../code/entries.ts';
import { declarationOf, exportsOfEntry } from '../../code/exports.ts';
import { jsonAt } from '../../code/files.ts';
import { packageAt } from '../../code/packages.ts';
import { splitSpecifier } from '../../code/subpath-map.ts';
import type { Context } from '../../context/context.ts';
import { memoized, narrowQuestion } from '../../workspace/memoized.ts';
import { memberRoots } from '../../workspace/projects.ts';
import { PLATFORM, REACT } from './globals.ts';
import type { Import } from './names.ts';

export const publicPackages = narrowQuestion('public packages', ({ workspace }: Context): string[] =>
  [...new Set(['.', ...memberRoots(workspace)])]
    .map((dir) => packageAt(workspace, dir))
    .flatMap(({ name, isPrivate }) => (name === undefined || isPrivate ? [] : name))
    .sort(),
);

const wordsIn = (text: string): string[] => text.toLowerCase().match(/[a-z\d]+/g) ?? [];

const repositoryWords = narrowQuestion('repository words', ({ workspace }: Context): string[] => {
  const { name, repository } = jsonAt(workspace, 'package.json') ?? {};
  const address = isRecord(repository) ? repository.url : repository;
  return wordsIn(`${typeof name === 'string' ? name : ''} ${typeof address === 'string' ? nameOf(address) : ''}`);
});

/** The packages whose whole name the doc's path spells, helped by the repository's name: `docs/react/` in `router`. */
function packagesInPath(context: Context, file: string): string[] {
  const own = new Set(wordsIn(file));
  const known = new Set([...own, ...repositoryWords(context)]);
  const scored = publicPackages(context).flatMap((name) => {
    const words = wordsIn(nameOf(name));
    return words.every((word) => known.has(word)) ? { name, score: words.filter((it) => own.has(it)).length } : [];
  });
  const best = Math.max(...scored.map(({ score }) => score));
  return scored.filter(({ score }) => score === best).map(({ name }) => name);
}

/** By each word that is in the name of one public package only. */
const packagesByWord = memoized((context: Context): Map<string, string> => {
  const pairs = publicPackages(context).flatMap((name) =>
    [...new Set(wordsIn(nameOf(name)))].map((word) => ({ word, name })),
  );
  const sole = [...groupBy(pairs, ({ word }) => word).values()].filter((group) => group.length === 1);
  return new Map(sole.flat().map(({ word, name }) => [word, name]));
});

/** The packages that the doc's folders single out, as `docs/graphcache/` does `exchange-graphcache`. */
const packagesHintedAt = narrowQuestion('hinted packages', (context: Context, folder: string): string[] =>
  wordsIn(folder).flatMap((word) => packagesByWord(context).get(word) ?? []),
);

function packageAround(context: Context, file: string): string[] {
  const dir = ancestorsOf(file).find((it) => context.workspace.has(childOf(it, 'package.json')));
  const name = dir === undefined ? undefined : packageAt(context.workspace, dir).name;
  return name !== undefined && workspaceFolderOf(context, name) === dir ? [name] : [];
}

const entriesOf = memoized((context: Context, name: string): string[] => {
  const dir = workspaceFolderOf(context, name);
  return dir === undefined ? [] : specifiersOf(context, dir, name).filter((it) => !/\*|\.json$|internal/.test(it));
});

/** The entry points that export each name. `specifiers` are joined by spaces. */
const exportersIn = memoized((context: Context, specifiers: string): Map<string, string[]> => {
  const exporters = new Map<string, string[]>();
  for (const specifier of specifiers.split(' ')) {
    const dir = workspaceFolderOf(context, splitSpecifier(specifier).name);
    for (const name of dir === undefined ? [] : exportsOfEntry(context, dir, specifier).names) {
      exporters.set(name, [...(exporters.get(name) ?? []), specifier]);
    }
  }
  return exporters;
});

export const originOf = narrowQuestion(
  'origin of export',
  (context: Context, specifier: string, name: string): string => {
    const dir = workspaceFolderOf(context, splitSpecifier(specifier).name) ?? '.';
    const found = declarationOf(context, entryOf(context, dir, specifier).files, name);
    return found ? `${found.file} ${found.local}` : specifier;
  },
);

const FRAMEWORK = /(?:^|[/-])(?:p?react|vue|svelte|solid|angular|qwik)(?:$|-)/;

/** Whether the adapters of a package have their own things of this name. A page that imports none speaks of them all. */
const differsByFramework = narrowQuestion('differs by framework', (context: Context, from: string, name: string) => {
  const { name: own } = splitSpecifier(from);
  const adapters = [...entriesOf(context, own), ...publicPackages(context)].filter((it) => FRAMEWORK.test(it));
  const exporters = exportersIn(context, adapters.join(' ')).get(name) ?? [];
  return exporters.filter((it) => originOf(context, it, name) !== originOf(context, from, name)).length > 1;
});

/** Of two words or more, such as `createBasket`. One word, such as `render`, may be any library's. */
const isDistinctive = (name: string): boolean => /[a-z][A-Z]/.test(name);

/**
 * Looks in ever wider circles, and the first that has the name decides. `imported` are the workspace's entry points
 * that the page imports. Where a circle has different things of that name, `choose` may pick one's entry point.
 */
export function guesser(
  context: Context,
  file: string,
  imported: readonly string[],
  choose: (specifiers: readonly string[]) => string | undefined,
): (name: string) => Import | undefined {
  const packages = [...new Set(imported.map((specifier) => splitSpecifier(specifier).name))];
  const ofPackages = (names: readonly string[]): string[] => names.flatMap((name) => entriesOf(context, name));
  const named = (): string[] => (packages.length > 0 ? [] : packagesInPath(context, file));
  const circles: [entries: () => readonly string[], fits?: (name: string) => boolean][] = [
    [() => [...imported, ...packagesHintedAt(context, dirOf(file))], isDistinctive],
    [() => imported],
    [() => packages],
    [() => packageAround(context, file)],
    [named],
    [() => ofPackages([...packages, ...packageAround(context, file), ...named()]), isDistinctive],
    [() => (packages.length > 0 || named().length > 0 ? [] : publicPackages(context)), isDistinctive],
  ];
  const exporters: Map<string, string[]>[] = [];
  return (name) => {
    if (PLATFORM.has(name) || REACT.has(name)) return undefined;
    for (const [at, [entries, fits]] of circles.entries()) {
      if (fits && !fits(name)) continue;
      exporters[at] ??= exportersIn(context, [...new Set(entries())].sort().join(' '));
      const [from, ...others] = exporters[at].get(name) ?? [];
      if (from === undefined) continue;
      const isOneThing = others.every((other) => originOf(context, other, name) === originOf(context, from, name));
      const chosen = isOneThing ? from : choose([from, ...others]);
      if (chosen === undefined) return undefined;
      const isSettled =
        packages.length > 0 ||
        FRAMEWORK.test(chosen) ||
        packageAround(context, file).includes(splitSpecifier(chosen).name);
      return isSettled || !differsByFramework(context, chosen, name) ? { local: name, from: chosen, name } : undefined;
    }
    return undefined;
  };
}
