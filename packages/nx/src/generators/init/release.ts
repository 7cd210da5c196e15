// `nx release` fails on a project that has no package.json, as the virtual ones have not.
import type { NxJsonConfiguration } from '@nx/devkit';
import picomatch from 'picomatch';
import { WORKSPACE_PROJECT } from '#core/workspace/projects.ts';
import { TAG, WORKSPACE_ROOT } from '../../inference/virtual.ts';
import type { JsonEdit } from './edits.ts';

const EXCLUSION = `!tag:${TAG}`;

/** Takes the virtual projects out of each selector that would match one. */
export function releaseEdits({ release }: NxJsonConfiguration, projectNames: readonly string[]): JsonEdit[] {
  const names = [WORKSPACE_PROJECT, ...projectNames.map((name) => `${name}-refs`)];
  const selectors = [
    { path: ['release', 'projects'], selector: release?.projects },
    ...Object.entries(release?.groups ?? {}).map(([group, { projects }]) => ({
      path: ['release', 'groups', group, 'projects'],
      selector: projects,
    })),
  ];
  return selectors.flatMap(({ path, selector }): JsonEdit[] => {
    const patterns = [selector ?? []].flat();
    if (patterns.includes(EXCLUSION)) return [];
    // A list that starts with an exclusion starts from every project.
    const isTooWide = patterns[0]?.startsWith('!') || patterns.some((pattern) => matchesVirtual(pattern, names));
    if (!isTooWide) return [];
    return [Array.isArray(selector) ? [[...path, -1], EXCLUSION] : [path, [...patterns, EXCLUSION]]];
  });
}

function matchesVirtual(pattern: string, names: readonly string[]): boolean {
  const [, label, glob = ''] = /^(?:(name|tag|directory):)?(.*)$/s.exec(pattern) ?? [];
  const candidates = { name: names, tag: [TAG], directory: [WORKSPACE_ROOT] }[label ?? ''] ?? [
    ...names,
    WORKSPACE_ROOT,
  ];
  return (
    glob !== '' && !glob.startsWith('!') && candidates.some((text) => picomatch.isMatch(text, glob, { dot: true }))
  );
}
