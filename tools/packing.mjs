// Packs and installs the package as a user gets it, for the demo and the end-to-end tests.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { execaSync } from 'execa';

export const REPOSITORY = fileURLToPath(new URL('..', import.meta.url));

function npm(cwd, ...args) {
  return execaSync('npm', [...args, '--no-audit', '--no-fund'], { cwd, stdin: 'ignore' }).stdout;
}

/** Packs dist/ as it is, and returns the tarball's path. */
export function pack(folder) {
  // npm 10 runs `prepare` even with --ignore-scripts, which would rebuild dist/ under whatever is using it.
  const { scripts: _scripts, ...manifest } = JSON.parse(fs.readFileSync(path.join(REPOSITORY, 'package.json'), 'utf8'));
  const staged = path.join(folder, 'package');
  for (const name of manifest.files.filter((file) => fs.existsSync(path.join(REPOSITORY, file)))) {
    fs.cpSync(path.join(REPOSITORY, name), path.join(staged, name), { recursive: true });
  }
  fs.writeFileSync(path.join(staged, 'package.json'), JSON.stringify(manifest, null, 2));
  npm(staged, 'pack', '--pack-destination', folder);
  fs.rmSync(staged, { recursive: true });
  return path.join(folder, `${manifest.name}-${manifest.version}.tgz`);
}

/** Adds development dependencies to the package in a folder. */
export function install(folder, ...packages) {
  npm(folder, 'install', '--save-dev', '--ignore-scripts', '--prefer-offline', ...packages);
}
