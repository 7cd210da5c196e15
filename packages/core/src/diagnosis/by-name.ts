// Looks for a missing target by its name, when history does not say where it went.
import { skipTest } from '../checks/skip.ts';
import { groupBy } from '../collections.ts';
import type { Context } from '../context.ts';
import type { Fate } from '../history/fate.ts';
import { substanceAt, substanceNow } from '../history/substance.ts';
import { namesFile } from '../sites/files.ts';
import { dirOf, extensionOf, isDoc, isWithin, nameOf } from '../workspace/paths.ts';
import { ownerOf } from '../workspace/projects.ts';
import type { Inquiry } from './diagnosis.ts';
import { closest } from './similar.ts';
import type { Lead } from './trace.ts';

const PER_PROJECT = /^(?:readme|changelog|contributing|licen[cs]e|agents|claude|package|project|tsconfig)(?:\.|$)/i;

/** `known` is what history says, if anything. It stays the evidence. */
export async function searchByName(
  inquiry: Inquiry,
  doc: string,
  missing: string,
  known: Lead | undefined,
): Promise<Lead | undefined> {
  if (known?.target !== undefined) return known;
  const { context } = inquiry;
  const name = nameOf(missing);
  const stem = name.replace(/\.html$/, '');
  const names = namesFile(stem) ? [name] : [name, `${stem}.md`, `${stem}.mdx`];
  const [match, ...others] = names.flatMap((it) => context.workspace.tree.named(it));
  if (others.length > 0) return known;
  if (match === undefined || match === doc) {
    const target = similarFile(context, missing);
    return target === undefined || target === doc ? known : { ...known, target, isCertain: false };
  }
  const isSkipped = skipTest(context);
  const isCertain =
    !isSkipped(match) &&
    !isAnotherProjects(context, doc, missing, match) &&
    (!known?.fate || (await isSameFile(inquiry, known.fate, match)));
  return {
    ...known,
    target: match,
    isCertain,
    evidence: known?.evidence ?? `${missing} does not exist; ${match} is the only file of that name`,
  };
}

/** Each package has its own README or changelog, so a missing one is not the one that a neighbour has. */
function isAnotherProjects({ workspace }: Context, doc: string, missing: string, match: string): boolean {
  const project = ownerOf(workspace, doc);
  if (!project || !PER_PROJECT.test(nameOf(match)) || dirOf(missing) !== project.root) return false;
  return !isWithin(match, project.root) && !isWithin(project.root, dirOf(match));
}

/** A file that was copied in one commit and deleted in another is no rename to git. */
async function isSameFile({ context, archive }: Inquiry, { last: path }: Fate, match: string): Promise<boolean> {
  const commit = archive?.history.lastCommit(path);
  if (!archive || !commit) return false;
  return (await substanceAt(archive, { commit, path })) === substanceNow(context, match);
}

/** In the same folder, a name that is nearly the same. */
function similarFile({ workspace }: Context, missing: string): string | undefined {
  const dir = dirOf(missing);
  const siblings = workspace.memo(`files in ${dir}`, () =>
    workspace.tree.under(dir).filter((path) => dirOf(path) === dir),
  );
  const extension = extensionOf(missing);
  const meansDoc = isDoc(missing) || extension === '' || extension === '.html';
  const stemOf = (path: string): string => nameOf(path).replace(/\.[^.]+$/, '');
  const byStem = groupBy(
    siblings.filter((path) => (meansDoc ? isDoc(path) : extensionOf(path) === extension)),
    stemOf,
  );
  const stem = closest(stemOf(missing), byStem.keys());
  return stem === undefined ? undefined : byStem.get(stem)?.[0];
}
