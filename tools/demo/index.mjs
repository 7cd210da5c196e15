// `npm start` tours a small Nx workspace, and `npm start -- DIR [flags]` checks a repository.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { REPOSITORY } from '../packing.mjs';

const args = process.argv.slice(2);

if (args.length === 0 || args[0] === '--keep') {
  const { tour } = await import('./tour.mjs');
  await tour({ keep: args.length > 0 }).catch((error) => {
    console.error(`\nThe demo failed: ${error.message}`);
    process.exitCode = 1;
  });
} else {
  // npm runs a script in the package's folder, and says here where the user stood.
  const cwd = process.env.INIT_CWD ?? process.cwd();
  const root = args[0].startsWith('-') ? [] : ['--root'];
  const command = [path.join(REPOSITORY, 'dist/cli.js'), 'check', ...root, ...args];
  process.exitCode = spawnSync(process.execPath, command, { cwd, stdio: 'inherit' }).status ?? 2;
}
