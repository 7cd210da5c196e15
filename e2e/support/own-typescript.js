// Installing nx-stale must not change which `typescript` and `tsc` a workspace has.
import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, inject } from 'vitest';
import { fence } from '../../tools/testing/packages.js';
import { json, repositoryAt, temporaryFolder, verdicts } from '../../tools/testing/repository.js';

export const FILES = {
  '.gitignore': 'node_modules\n',
  'package.json': json({ name: 'cart', version: '1.0.0', main: 'index.js' }),
  'src/index.ts': 'export function createBasket(options: { cap?: number }) {}\n',
  'README.md': fence('ts', "import { createBasket } from 'cart';", 'createBasket({ limit: 1 });'),
};

/** What the workspace's own tools get, and every copy that a tool deeper in node_modules could come upon. */
async function typeScriptIn(root) {
  const output = async (program, ...args) => {
    const { failed, stdout } = await execa(program, args, { cwd: root, reject: false, env: { NODE_PATH: '' } });
    return failed ? 'none' : stdout;
  };
  return {
    library: await output(process.execPath, '-p', "require('typescript').version"),
    command: await output(path.join(root, 'node_modules/.bin/tsc'), '--version'),
    hoisted: ['node_modules', 'node_modules/.pnpm/node_modules']
      .map((folder) => path.join(root, folder, 'typescript/package.json'))
      .filter((file) => fs.existsSync(file))
      .map((file) => JSON.parse(fs.readFileSync(file)).version),
  };
}

/** `add` is the command that adds a development dependency. */
export async function expectOwnTypeScript([program, ...add]) {
  for (const version of ['5.9.3', undefined]) {
    const { root, write } = repositoryAt(temporaryFolder());
    write(FILES);
    const install = (name) => execa(program, [...add, '--ignore-scripts', name], { cwd: root, stdin: 'ignore' });
    if (version) await install(`typescript@${version}`);
    const before = await typeScriptIn(root);
    expect(before).toMatchObject({ library: version ?? 'none', command: version ? `Version ${version}` : 'none' });
    await install(inject('tarball'));
    expect(await typeScriptIn(root)).toEqual(before);
    const { stdout } = await execa(path.join(root, 'node_modules/.bin/nx-stale'), ['--only', 'examples', '--json'], {
      cwd: root,
    });
    expect(verdicts(JSON.parse(stdout))).toEqual(['2 STALE_EXAMPLE option-unknown README.md:3']);
  }
}
