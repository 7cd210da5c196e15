// What the inferred targets must know of the Nx that runs them.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { NxJsonConfiguration } from '@nx/devkit';

export interface Host {
  major: number;
  /** Whether `nx affected` picks single tasks by their inputs, or whole projects. */
  selects: 'tasks' | 'projects';
  nxJson: NxJsonConfiguration;
}

/** What is made for the oldest Nx is sound on every other. */
const OLDEST_MAJOR = 22;

export function installedMajor(workspaceRoot: string): number {
  for (const from of [join(workspaceRoot, 'nx.json'), import.meta.url]) {
    try {
      const { version } = createRequire(from)('nx/package.json') as { version: string };
      return Number.parseInt(version, 10);
    } catch {
      // A workspace without node_modules keeps Nx beside the plugin, in .nx/installation.
    }
  }
  return OLDEST_MAJOR;
}

export function hostOf(major: number, nxJson: NxJsonConfiguration, env = process.env): Host {
  const forced = major > OLDEST_MAJOR ? env.NX_LEGACY_AFFECTED : 'true';
  const { affected } = nxJson as { affected?: { legacy?: boolean } };
  const selectsTasks = forced === 'false' || (forced !== 'true' && major >= 24 && !affected?.legacy);
  return { major, selects: selectsTasks ? 'tasks' : 'projects', nxJson };
}
