// Makes a fresh clone ready: installs the locked packages when they are absent or outdated, then builds.
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const run = (command) => execSync(command, { stdio: ['ignore', process.stderr, process.stderr] });

const STAMP = 'node_modules/.lock-digest';
const digest = createHash('sha256').update(fs.readFileSync('package-lock.json')).digest('hex');
if (!fs.existsSync(STAMP) || fs.readFileSync(STAMP, 'utf8') !== digest) {
  run('npm ci --ignore-scripts --no-audit --no-fund');
  fs.writeFileSync(STAMP, digest);
}
run('node tools/build.mjs --types');
if (process.argv.includes('--test')) run('node tools/programs.mjs gh actionlint chromium');
