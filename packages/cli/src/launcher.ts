#!/usr/bin/env node
// Starts the bundled command. Compiling it is a tenth of a run, so the build keeps V8's bytecode beside it.
import fs from 'node:fs';
import module from 'node:module';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';

const command = fileURLToPath(new URL('command.cjs', import.meta.url));
const bytecode = `${command}.${process.versions.v8}-${process.arch}.bin`;
const require = module.createRequire(command);
const isKept = fs.existsSync(bytecode);

if (isKept || process.env.NX_STALE_KEEP_BYTECODE) {
  const source = `(function (require, __filename) {${fs.readFileSync(command, 'utf8')}\n})`;
  // V8 checks that the bytecode suits this process, and compiles the source when it does not.
  const script = new Script(source, { filename: command, cachedData: isKept ? fs.readFileSync(bytecode) : undefined });
  if (!isKept) {
    process.on('exit', () => {
      // Bytecode is stamped with V8's flags, and a check turns this one off.
      require('node:v8').setFlagsFromString('--opt');
      fs.writeFileSync(bytecode, script.createCachedData());
    });
  }
  (script.runInThisContext() as (load: NodeJS.Require, file: string) => void)(require, command);
} else {
  // Another Node built the package. From version 22 on, Node can keep the bytecode itself.
  (module as { enableCompileCache?: () => void }).enableCompileCache?.();
  require(command);
}
