// Makes the file system fail from outside the product. Preload it with `--import`, or call `injectFaults`.
import fs from 'node:fs';
import path from 'node:path';

/** For each call that can change the disk: whether these arguments do. */
const CHANGES = {
  openSync: (_file, flags) => typeof flags === 'string' && flags !== 'r',
  writeSync: () => true,
  mkdirSync: (folder) => !fs.existsSync(folder),
  renameSync: () => true,
  symlinkSync: () => true,
  chmodSync: () => true,
  unlinkSync: () => true,
  rmdirSync: (folder) => fs.existsSync(folder) && fs.readdirSync(folder).length === 0,
  rmSync: (file) => fs.existsSync(file),
};
const NEED_SPACE = new Set(['openSync', 'writeSync', 'mkdirSync', 'renameSync', 'symlinkSync']);

export function copyTree(from, to) {
  fs.cpSync(from, to, { recursive: true, verbatimSymlinks: true, filter: (file) => path.basename(file) !== '.git' });
}

/**
 * Counts the calls that change something below `root`, `.git` aside, and strikes at the one numbered `at`:
 * `kill` ends the process with SIGKILL, `full` fails this and every later call that needs space, `once` fails this one.
 * `copy` strikes nowhere: before each call it saves what a kill there would leave, in a numbered folder of `copies`.
 * A write that is struck gets half of its bytes out first. Returns a function that ends it and says whether it struck.
 */
export function injectFaults({ root, fault, at, copies }) {
  const originals = Object.fromEntries(Object.keys(CHANGES).map((name) => [name, fs[name]]));
  const descriptors = new Set();
  const isOurs = (file) =>
    String(file).startsWith(root + path.sep) && !String(file).startsWith(path.join(root, '.git/'));
  let [count, depth] = [0, 0];

  for (const [name, changes] of Object.entries(CHANGES)) {
    fs[name] = (...args) => {
      const isWatched = name === 'writeSync' ? descriptors.has(args[0]) : isOurs(args[name === 'symlinkSync' ? 1 : 0]);
      if (
        depth === 0 &&
        isWatched &&
        changes(...args) &&
        (fault === 'kill' || fault === 'copy' || NEED_SPACE.has(name))
      ) {
        count += 1;
        if (fault === 'copy') copyTree(root, path.join(copies, String(count)));
        if (count === at || (count > at && fault === 'full')) {
          if (name === 'writeSync') originals.writeSync(args[0], args[1].subarray(0, args[1].length >> 1));
          if (fault === 'kill') process.kill(process.pid, 'SIGKILL');
          throw Object.assign(new Error(`ENOSPC: no space left on device, ${name}`), { code: 'ENOSPC', errno: -28 });
        }
      }
      depth += 1;
      try {
        const result = originals[name](...args);
        if (name === 'openSync') descriptors[isWatched ? 'add' : 'delete'](result);
        return result;
      } finally {
        depth -= 1;
      }
    };
  }
  return () => {
    Object.assign(fs, originals);
    return count >= at;
  };
}

if (process.env.INJECT_FAULTS) injectFaults(JSON.parse(process.env.INJECT_FAULTS));
