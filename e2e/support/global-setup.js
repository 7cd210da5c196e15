// Packs the built package once, into a folder that every test file of this run shares.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pack } from '../../tools/packing.mjs';

export default function setup(project) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'nx-stale-e2e-')));
  project.provide('tarball', pack(folder));
  return () => fs.rmSync(folder, { recursive: true, force: true });
}
