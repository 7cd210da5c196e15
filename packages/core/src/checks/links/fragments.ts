import { counted } from '../../collections.ts';
import type { Context } from '../../context.ts';
import { type Anchor, githubAnchors } from '../../documents/anchors.ts';
import { parseLineRange } from '../../documents/url.ts';
import { Unreadable } from '../../errors.ts';
import { siteOf } from '../../sites/index.ts';
import { childOf, isDoc } from '../../workspace/paths.ts';
import { splitLines } from '../../workspace/text.ts';
import { readDoc } from '../docs.ts';

export interface FragmentFault {
  verdict: 'anchor-missing' | 'range-out-of-bounds' | 'unverifiable';
  target: string;
  evidence: string;
}

const READMES = ['README.md', 'readme.md', 'Readme.md', 'README.markdown', 'README.mdx'];

/** The anchors of `target` for a reader who comes from the doc `from`. Undefined when they cannot be known. */
export function anchorsOf(context: Context, from: string, target: string): readonly Anchor[] | undefined {
  const site = siteOf(context, target);
  const isWithinSite = site !== undefined && site === siteOf(context, from);
  return context.workspace.memo(`anchors ${isWithinSite} ${target}`, () => {
    const doc = readDoc(context, target);
    if (!doc) return undefined;
    return isWithinSite ? site.anchorsOf(target, doc) : githubAnchors(doc, context.settings.anchors);
  });
}

/** Undefined when the fragment leads somewhere. */
export function fragmentFault(
  context: Context,
  from: string,
  target: string,
  fragment: string,
): FragmentFault | undefined {
  if (fragment === '' || fragment.toLowerCase() === 'top' || fragment.startsWith(':~:')) return undefined;
  const { workspace } = context;
  if (workspace.resolve(target).kind === 'directory') {
    const readme = READMES.map((name) => childOf(target, name)).find((path) => workspace.has(path));
    const real = readme === undefined ? undefined : workspace.resolve(readme);
    if (real?.kind !== 'file')
      return { verdict: 'unverifiable', target, evidence: 'the folder has no Markdown README' };
    return fragment === 'readme' ? undefined : fragmentFault(context, from, real.path, fragment);
  }
  try {
    return faultInFile(context, from, target, fragment.split(':~:', 1)[0] ?? '');
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return { verdict: 'unverifiable', target, evidence: `${error.file} is unreadable: ${error.message}` };
  }
}

function faultInFile(context: Context, from: string, target: string, fragment: string): FragmentFault | undefined {
  const { workspace } = context;
  const anchors = isDoc(target) ? anchorsOf(context, from, target) : undefined;
  // GitHub also tries the fragment in lower case, and prefixes every id.
  const spellings = siteOf(context, from)
    ? [fragment]
    : [fragment, fragment.toLowerCase(), fragment.replace(/^user-content-/, '')];
  if (anchors?.some(({ id }) => spellings.includes(id))) return undefined;

  const range = parseLineRange(fragment);
  if (range) {
    const length = workspace.memo(`line count ${target}`, () => splitLines(workspace.text(target) ?? '').length);
    if (range.first >= 1 && range.last <= length) return undefined;
    return { verdict: 'range-out-of-bounds', target, evidence: `${target} has ${counted(length, 'line')}` };
  }
  if (!anchors) return { verdict: 'unverifiable', target, evidence: `the anchors of ${target} are not known` };
  return { verdict: 'anchor-missing', target, evidence: `${target} has no heading or id "${fragment}"` };
}
