import path from 'node:path';
import { execaSync } from 'execa';
import { expect, inject, test } from 'vitest';
import { install } from '../tools/packing.mjs';
import { json, repositoryAt, temporaryFolder, verdicts, writeFiles } from '../tools/testing/repository.js';
import { expectOwnTypeScript, FILES } from './support/own-typescript.js';

test.each([
  ['pnpm', '10.20.0', '--save-dev'],
  ['yarn', '1.22.22', '--dev'],
])('with %s, a workspace keeps its own TypeScript, or stays without one', (name, version, flag) => {
  const folder = temporaryFolder();
  writeFiles(folder, { 'package.json': '{}' });
  install(folder, `${name}@${version}`);
  // Yarn would use a registry of its own.
  const registry = execaSync('npm', ['config', 'get', 'registry']).stdout;
  return expectOwnTypeScript([path.join(folder, 'node_modules/.bin', name), 'add', flag, '--registry', registry]);
});

test("with Yarn's Plug'n'Play, the native parsers and the compiler load, and TypeScript stays out of reach", () => {
  const folder = temporaryFolder();
  writeFiles(folder, { 'package.json': '{}' });
  install(folder, '@yarnpkg/cli-dist@4.19.0');
  const { root, write } = repositoryAt(temporaryFolder());
  const settings = {
    npmRegistryServer: execaSync('npm', ['config', 'get', 'registry']).stdout,
    globalFolder: path.join(folder, 'global'),
    enableScripts: false,
    enableTelemetry: false,
    enableImmutableInstalls: false,
  };
  write({ ...FILES, '.gitignore': '.yarn\n.pnp.*\n', 'yarn.lock': '', '.yarnrc.yml': json(settings) });
  const yarn = (...args) => execaSync(path.join(folder, 'node_modules/.bin/yarn'), args, { cwd: root });
  yarn('add', '--dev', `nx-stale@file:${inject('tarball')}`);
  expect(() => yarn('node', '-e', "require('typescript')")).toThrow(/isn't declared/);
  const { stdout } = yarn('nx-stale', '--json');
  expect(verdicts(JSON.parse(stdout))).toEqual(['2 STALE_EXAMPLE option-unknown README.md:3']);
});
