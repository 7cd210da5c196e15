import fs from 'node:fs';
import path from 'node:path';

/** All that lies below a folder, to compare two moments: each file's mode and bytes, each symlink, each folder. */
export function snapshot(root, { without = ['.git', '.nx-stale'] } = {}) {
  const found = {};
  const visit = (dir) => {
    for (const entry of fs.readdirSync(path.join(root, dir), { withFileTypes: true })) {
      const name = path.posix.join(dir, entry.name);
      const file = path.join(root, name);
      if (without.includes(name)) continue;
      if (entry.isSymbolicLink()) found[name] = `-> ${fs.readlinkSync(file)}`;
      else if (entry.isDirectory()) found[name] = 'folder';
      else found[name] = `${(fs.statSync(file).mode & 0o777).toString(8)} ${fs.readFileSync(file, 'latin1')}`;
      if (entry.isDirectory()) visit(name);
    }
  };
  visit('.');
  return found;
}
