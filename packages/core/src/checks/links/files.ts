// Resolves a link's path as GitHub does.
import type { Context } from '../../context.ts';
import type { Destination } from '../../sites/site.ts';
import { dirOf, extensionOf, joinPath } from '../../workspace/paths.ts';

/** The path that a link means, from the root. */
export const pathFrom = (doc: string, linkPath: string): string =>
  joinPath(linkPath.startsWith('/') ? '.' : dirOf(doc), linkPath);

export function resolveOnGitHub(context: Context, doc: string, linkPath: string): Destination {
  const path = pathFrom(doc, linkPath);
  const destination = findFile(context, linkPath.endsWith('/') ? [path] : [path, `${path}.md`, `${path}.mdx`]);
  if (destination.verdict !== 'target-missing' || !linkPath.startsWith('/')) return destination;
  const { target } = destination;
  if (extensionOf(path) === '') return { verdict: 'unverifiable', target, evidence: 'it may be a route of a site' };
  if (context.workspace.gitPrefix() === '') return destination;
  return { verdict: 'unverifiable', target, evidence: 'GitHub starts it at the top of the repository, above the root' };
}

/** The first candidate that exists, under the case convention. When none does, the first one names the finding. */
export function findFile({ workspace, settings }: Context, candidates: readonly string[]): Destination {
  const missing: string[] = [];
  for (const candidate of candidates) {
    const { kind, path } = workspace.resolve(candidate);
    if (kind === 'outside')
      return { verdict: 'unverifiable', evidence: 'it leads out of the root, or into a submodule' };
    if (kind !== 'missing') return { verdict: 'resolved', target: path };
    missing.push(path);
  }
  for (const match of missing.flatMap((path) => workspace.ignoringCase(path))) {
    const { kind, path: target } = workspace.resolve(match);
    if (kind !== 'file' && kind !== 'directory') continue;
    return { verdict: settings.case === 'strict' ? 'case-only-match' : 'resolved-case-insensitively', target };
  }
  const [target = '.'] = missing;
  const isIgnored = workspace.isIgnored(target, { directory: extensionOf(target) === '' });
  return { verdict: isIgnored ? 'target-ignored' : 'target-missing', target };
}
