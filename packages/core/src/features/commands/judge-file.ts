// Whether the file that a command runs is there.
import { isOutside, joinPath } from '../../base/paths.ts';
import type { Context } from '../../context/context.ts';
import type { FileUse } from './calls.ts';
import { unverifiable, type Verdict } from './claim.ts';
import type { Folders } from './judge.ts';
import { isPlaceholder } from './placeholders.ts';

export const BUILT =
  /(?:^|\/)(?:node_modules|(?:server-|client-)?dist|build|out|\.output|\.next|target|\.?venv|tmp|temp)(?:\/|$)/;

/** What anyone calls the file of a quick trial. */
const ANY_FILE = /^(?:\.\/)?(?:index|main|app|server|test|example|demo|repro|hello|configure|a)(?:\.\w+)*$/;

/** Node adds an extension, and the runners of TypeScript take `.js` for `.ts`. */
function spellingsOf(path: string, tool: string): string[] {
  if (/^(?:bash|sh|zsh|python.*|)$/.test(tool)) return [path];
  const endings = /\.[cm]?[jt]sx?$/.test(path) ? [] : ['.js', '.ts', '.tsx', '.mjs', '.cjs'];
  const sources = tool === 'node' ? [] : [path.replace(/\.([cm]?)j(sx?)$/, '.$1t$2')];
  return [...new Set([path, ...endings.map((ending) => path + ending), ...sources])];
}

export function judgeFile(context: Context, { word, tool }: FileUse, folders: Folders): Verdict | undefined {
  const { workspace } = context;
  const written = word.value;
  if (isOutside(written.replace(/^(?:\.\.\/)+/, '')) || written.includes('://')) return undefined;
  if (!word.isLiteral) return unverifiable('it looks like a placeholder');
  const tried = folders.dirs
    .map((dir) => ({ dir, target: joinPath(dir, written) }))
    .filter(({ target }) => !isOutside(target));
  for (const path of tried.flatMap(({ target }) => spellingsOf(target, tool))) {
    const found = workspace.resolve(path);
    if (found.kind === 'outside') return unverifiable('it lies outside the workspace');
    if (found.kind !== 'missing') return { verdict: 'resolved', target: found.path };
  }

  const hasFolder = ({ target }: { target: string }): boolean =>
    workspace.resolve(joinPath(target, '..')).kind === 'directory';
  const { target } = tried.find(hasFolder) ?? tried.at(-1) ?? {};
  if (target === undefined) return unverifiable('it lies outside the workspace');
  if (BUILT.test(written) || tried.some((place) => workspace.isIgnored(place.target)))
    return { ...unverifiable('it is built, or git ignores it'), target };
  if (!folders.isFromSettings && (isPlaceholder(word) || ANY_FILE.test(written)))
    return unverifiable('it looks like a placeholder');

  const tail = joinPath(written).replace(/^(?:\.\.\/)+/, '');
  const [other] =
    folders.below === undefined || /[*?[\\]/.test(tail) ? [] : workspace.glob(`**/${tail}`, folders.below);
  const isPlain = /^(?:root|none)$/.test(folders.hint?.() ?? 'none');
  if (other && (folders.isAny || !isPlain)) return { ...unverifiable(`it may mean ${other}`), target: other };
  const evidence = `there is no file ${target}${other ? `, though there is ${other}` : ''}`;
  return {
    verdict: 'file-missing',
    target,
    evidence,
    isProven: !other && (folders.isFromSettings || tail.includes('/') || isPlain),
    tried,
  };
}
