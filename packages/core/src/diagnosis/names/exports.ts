// What became of a name that an entry point once exported.
import type { Node } from 'oxc-parser';
import { sha256 } from '../../base/hashes.ts';
import { modulesBehind } from '../../code/exports.ts';
import { isInstalled, moduleFactsAt } from '../../code/files.ts';
import { nodesIn } from '../../code/syntax.ts';
import type { Context } from '../../context/context.ts';
import type { Commit } from '../../history/history.ts';
import type { PastFiles } from '../../history/past-files.ts';
import { memoized } from '../../workspace/memoized.ts';
import { isSameButForName, wordsInPlaceOf } from './likeness.ts';
import { findLoss, type Loss, type NameChange, type Search } from './loss.ts';
import { nearestName } from './nearest.ts';
import { outlinesFrom } from './outlines.ts';
import { modulesAt, type Origin } from './past-modules.ts';

type Rename = Pick<NameChange, 'renamedTo' | 'isProven'>;

/** Past this many, a change is a rewrite, and its new names are not compared with the old one. */
const MOST_NEW_NAMES = 100;

/** A declaration with this many nodes is not written twice by chance. */
const TELLING_SIZE = 20;

/** `entry` holds the entry point's sources as they are now. `renamedTo` may itself be gone since. */
export async function historyOfExport(
  context: Context,
  past: PastFiles,
  entry: readonly string[],
  name: string,
): Promise<NameChange | undefined> {
  const loss = await findLoss(context, past, searchFor(context, past, entry, name));
  if (!loss) return undefined;
  const { commit, file } = loss;
  const rename = (): Promise<Rename> => renameIn(context, past, loss, [...entry, file], name);
  const key = `renamed export ${name} ${commit?.id} ${file} ${entry.join(' ')}`;
  const kept = async (): Promise<Rename | undefined> => {
    const found = await rename();
    return past.isIncomplete ? undefined : found;
  };
  return { commit, file, isProven: false, ...(await (commit ? past.answers.recall(key, kept) : rename())) };
}

/** What the searches for all names of one entry point share. */
const scopeOf = memoized((context: Context, entry: string) => {
  const files = modulesBehind(context, entry.split('\0')).filter((file) => !isInstalled(file));
  const stars = files.map((file) => moduleFactsAt(context, file).stars.map(({ from }) => from));
  return { files, known: new Set(files), id: sha256(JSON.stringify(stars)) };
});

const wordsOfVersions = memoized(
  async (context: Context, past: PastFiles, known: ReadonlySet<string>, file: string, versions: readonly Commit[]) => {
    const outlines = await Promise.all(versions.map((commit) => outlinesFrom(context, past, known, commit, file)));
    return new Set([...new Set(outlines.flat())].flatMap(({ words }) => [...words]));
  },
);

/** A file loses an export when it stops listing the name, or drops the `export *` that brought it. */
function searchFor(context: Context, past: PastFiles, entry: readonly string[], name: string): Search {
  const { files, known, id } = scopeOf(context, entry.join('\0'));
  return {
    id: `export ${name} ${id}`,
    files,
    mayHold: async (file, versions) => (await wordsOfVersions(context, past, known, file, versions)).has(name),
    async holds(file, commit) {
      const suspects = (await outlinesFrom(context, past, known, commit, file)).filter(({ words }) => words.has(name));
      const modules = modulesAt(context, past, commit);
      return (await Promise.all(suspects.map((it) => modules.lists(it.file, name)))).includes(true);
    },
  };
}

const isSameOrigin = (a: Origin | undefined, b: Origin | undefined): boolean =>
  a !== undefined && a.file === b?.file && a.local === b.local;

/** For `const charge = pay` and `type Charge = Pay`, the name that the declaration only repeats. */
function aliasedBy([node, other]: readonly Node[]): string | undefined {
  if (other || !node) return undefined;
  if (node.type === 'VariableDeclarator') return node.init?.type === 'Identifier' ? node.init.name : undefined;
  const type = node.type === 'TSTypeAliasDeclaration' && !node.typeParameters ? node.typeAnnotation : undefined;
  const isPlain = type?.type === 'TSTypeReference' && !type.typeArguments;
  return isPlain && type.typeName.type === 'Identifier' ? type.typeName.name : undefined;
}

async function renameIn(
  context: Context,
  past: PastFiles,
  loss: Loss,
  files: readonly string[],
  name: string,
): Promise<Rename> {
  const [before, after] = [modulesAt(context, past, loss.parent), modulesAt(context, past, loss.commit)];
  const [had, has] = await Promise.all([before.exportsOf(files), after.exportsOf(files)]);
  const listedIn = had.get(name);
  const old = listedIn === undefined ? undefined : await before.originOf(listedIn, name);
  if (!old || listedIn === undefined) return { isProven: false };
  const nodes = await before.nodesOf(old);

  // An old name is often kept for a while as an alias of the new one.
  const target = { file: old.file, local: aliasedBy(nodes) ?? old.local };
  const kept = has.has(target.local) ? had.get(target.local) : undefined;
  if (kept !== undefined && isSameOrigin(target, await before.originOf(kept, target.local))) {
    return { renamedTo: target.local, isProven: true };
  }

  const added = [...has].filter(([it]) => !had.has(it));
  const isTwin = async ([candidate, file]: [string, string]): Promise<boolean> => {
    const now = await after.originOf(file, candidate);
    if (!now || isSameOrigin(old, now)) return now !== undefined;
    // If both were declared before, they are two things, however alike.
    if (now.local !== old.local && (await before.nodesOf(now)).length > 0) return false;
    if (!isSameButForName(nodes, old.local, await after.nodesOf(now), now.local)) return false;
    const parts = nodes.flatMap((node) => nodesIn(node));
    if (parts.length >= TELLING_SIZE) return true;
    // `type Id = string` is like many another, and in another file the same words may mean other things.
    const isFunction = parts.some(({ type }) => type.includes('Function'));
    if (now.file !== old.file) return isFunction && (await loss.after(old.file)) === '';
    return isFunction || (await before.positionOf(old)) === (await after.positionOf(now));
  };
  const verdicts = added.length > MOST_NEW_NAMES ? [] : await Promise.all(added.map(isTwin));
  const [twin, second] = added.filter((_it, at) => verdicts[at]);
  if (twin && !second) return { renamedTo: twin[0], isProven: true };

  const names = added.map(([it]) => it);
  const inPlace = wordsInPlaceOf(old.local, await loss.before(old.file), await loss.after(old.file));
  const [guess, rival] = names.filter((it) => inPlace.has(it));
  return { renamedTo: rival ? undefined : (guess ?? nearestName(name, names)), isProven: false };
}
