// Looks for a missing target by its name, when history does not say where it went.
import { groupBy } from '../base/collections.ts';
import { dirOf, extensionOf, isDoc, isWithin, nameOf } from '../base/paths.ts';
import type { Context } from '../context/context.ts';
import { skipTest } from '../context/skip.ts';
import type { PathMoves } from '../history/path-moves.ts';
import { substanceAt, substanceNow } from '../history/substance.ts';
import { namesFile } from '../sites/files.ts';
import { siteOf } from '../sites/index.ts';
import { PUBLIC_FOLDERS } from '../sites/public-folder.ts';
import { memoized } from '../workspace/memoized.ts';
import { ownerOf } from '../workspace/projects.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { DiagnosisInput } from './diagnosis.ts';
import { closestAmong } from './similar.ts';
import type { Lead } from './trace.ts';

/** Names of which each project has a file of its own. */
export const PER_PROJECT =
  /^(?:readme|changelog|contributing|licen[cs]e|agents|claude|package|project|tsconfig)(?:\.|$)/i;

/** `../tree/HEAD/README.md` starts at an address on GitHub, such as that of a comment, and not at the doc. */
const PAGE_OF_HOST = /(?:^|\/)(?:blob|tree|raw)\/(?:HEAD|main|master)\/|(?:^|\/)wiki\//;

/** `known` is what history says, if anything. It stays the evidence. */
export async function searchByName(
  input: DiagnosisInput,
  doc: string,
  missing: string,
  known: Lead | undefined,
): Promise<Lead | undefined> {
  if (known?.target !== undefined && known.isCertain) return known;
  const { context } = input;
  const name = nameOf(missing);
  const stem = name.replace(/\.html$/, '');
  const names = namesFile(stem) ? [name] : [name, `${stem}.md`, `${stem}.mdx`];
  const namesakes = names.flatMap((it) => context.workspace.tree.named(it));
  const [match] = namesakes;
  // Against files that still have the name, a rename that is older than the reference is not even a good guess.
  if (namesakes.length > 1)
    return known && !namesakes.includes(known.target ?? '') ? { ...known, target: undefined } : known;
  if (match === undefined || match === doc) {
    if (known?.target !== undefined) return known;
    const target = similarFile(context, missing);
    return target === undefined || target === doc ? known : { ...known, target, isCertain: false };
  }
  const isSkipped = skipTest(context);
  const isCertain =
    !isSkipped(match) &&
    !PAGE_OF_HOST.test(missing) &&
    // A site serves it at that very address, and may show the doc.
    !PUBLIC_FOLDERS.some((dir) => `/${match}`.endsWith(`/${dir}/${missing}`)) &&
    // With no ending, `packages/cart` may mean a folder, and not the page `docs/cart.md`.
    (nameOf(match) === name || stem !== name || known?.hasWorked === true) &&
    !isAnotherProjects(context, doc, missing, match) &&
    (await isMeant(input, doc, known, match));
  return {
    ...known,
    target: match,
    isCertain,
    evidence:
      (known?.target === undefined ? known?.evidence : undefined) ??
      `${missing} does not exist; ${match} is the only file of that name`,
  };
}

/** In a site a name alone proves nothing: the link may work there by a rule that is not known here. */
async function isMeant(input: DiagnosisInput, doc: string, known: Lead | undefined, match: string): Promise<boolean> {
  if (siteOf(input.context, doc) && !known?.hasWorked) return false;
  if (known?.target !== undefined) return known.target === match;
  return !known?.pathMoves || isSameFile(input, known.pathMoves, match);
}

/** Each package has its own README or changelog, so a missing one is not the one that a neighbour has. */
function isAnotherProjects({ workspace }: Context, doc: string, missing: string, match: string): boolean {
  const project = ownerOf(workspace, doc);
  if (!project || !PER_PROJECT.test(nameOf(match)) || dirOf(missing) !== project.root) return false;
  return !isWithin(match, project.root) && !isWithin(project.root, dirOf(match));
}

/** A file that was copied in one commit and deleted in another is no rename to git. */
async function isSameFile(
  { context, past }: DiagnosisInput,
  { last: path }: PathMoves,
  match: string,
): Promise<boolean> {
  const commit = past?.history.lastCommit(path);
  if (!past || !commit) return false;
  return (await substanceAt(past, { commit, path })) === substanceNow(context, match);
}

const stemOf = (path: string): string => nameOf(path).replace(/\.[^.]+$/, '');

/** In the same folder, a name that is nearly the same. */
function similarFile({ workspace }: Context, missing: string): string | undefined {
  const extension = extensionOf(missing);
  const meansDoc = isDoc(missing) || extension === '' || extension === '.html';
  return searchIn(workspace, dirOf(missing), meansDoc ? undefined : extension)(stemOf(missing));
}

/** Among the files of a folder with this extension, or among its docs. */
const searchIn = memoized(({ tree }: Workspace, dir: string, extension: string | undefined) => {
  const isWanted = (path: string): boolean => (extension === undefined ? isDoc(path) : extensionOf(path) === extension);
  const byStem = groupBy(
    tree.under(dir).filter((path) => dirOf(path) === dir && isWanted(path)),
    stemOf,
  );
  const closest = closestAmong(byStem.keys());
  return (stem: string): string | undefined => byStem.get(closest(stem) ?? '')?.[0];
});
