// Packs and installs the package as a user gets it, for the demo and the end-to-end tests.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { execaSync } from 'execa';

export const REPOSITORY = fileURLToPath(new URL('..', import.meta.url));

export function npm(cwd, ...args) {
  return execaSync('npm', [...args, '--no-audit', '--no-fund'], { cwd, stdin: 'ignore' }).stdout;
}

/** Packs dist/ as it is, and returns the tarball's path. */
export function pack(folder) {
  npm(REPOSITORY, 'pack', '--ignore-scripts', '--pack-destination', folder);
  return path.join(
    folder,
    fs.readdirSync(folder).find((name) => name.endsWith('.tgz')),
  );
}

/** Adds development dependencies to the package in a folder. */
export function install(folder, ...packages) {
  npm(folder, 'install', '--save-dev', '--ignore-scripts', '--prefer-offline', ...packages);
}
