// Judges the findings of history and notes, which cannot be replayed, by what the change touched.
import { unlessUnreadable } from '../errors.ts';
import type { Finding } from '../findings/finding.ts';
import { ancestorsOf, nameOf } from '../workspace/paths.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Changes } from './changes.ts';

const textOf = (workspace: Workspace, file: string): string | undefined =>
  workspace.memo(`since text ${file}`, () => unlessUnreadable(() => workspace.text(file)));

export function touchTest(now: Workspace, { before, paths, renames }: Changes): (finding: Finding) => boolean {
  const oldNames = new Map([...renames].map(([from, to]) => [to, from]));
  const touched = new Set([...paths].flatMap((path) => [path, ...ancestorsOf(path)]));
  const lostMention = (note: string): boolean =>
    [...paths].some((path) => {
      const mentions = (text: string | undefined): boolean => text?.includes(nameOf(note)) ?? false;
      return mentions(textOf(before, path)) && !mentions(textOf(now, renames.get(path) ?? path));
    });
  return ({ code, file, ref, target }) => {
    const oldText = textOf(before, oldNames.get(file) ?? file);
    if (oldText === undefined) return true;
    if (code === 'ORPHAN_NOTE') return lostMention(file);
    const isNewReference = paths.has(file) && ref !== undefined && !oldText.includes(ref);
    return isNewReference || (target !== undefined && touched.has(target));
  };
}
