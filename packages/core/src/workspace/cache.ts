import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { buildId } from '../version.ts';
import { sha256 } from './hashes.ts';
import type { Repository } from './tree.ts';

/** One JSON value that saves work. Whatever is wrong with the file, the result is a miss and never another verdict. */
export interface CacheFile<T> {
  load(): T | undefined;
  save(value: T): void;
}

/** One character beyond ASCII would make the whole text slower to decode, and twice the size in memory. */
const asciiJson = (value: unknown): string =>
  JSON.stringify(value).replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** It lies in the git folder, which is outside the tree and goes when the clone does. Outside git there is none. */
export function cacheFile<T>(repository: Repository | undefined, name: string): CacheFile<T> | undefined {
  if (!repository) return undefined;
  const { gitDir, prefix } = repository;
  const file = join(gitDir, 'nx-stale', `${name}-${sha256(prefix).slice(0, 8)}.cache`);
  const headerOf = (body: Buffer): string => `${buildId} ${body.length} ${crc32(body)}`;
  return {
    load() {
      try {
        const bytes = fs.readFileSync(file);
        const end = bytes.indexOf('\n');
        const body = bytes.subarray(end + 1);
        return bytes.toString('utf8', 0, end) === headerOf(body)
          ? (JSON.parse(body.toString('latin1')) as T)
          : undefined;
      } catch {
        return undefined;
      }
    },
    save(value) {
      const draft = `${file}.${process.pid}`;
      try {
        const body = Buffer.from(asciiJson(value), 'latin1');
        fs.mkdirSync(dirname(file), { recursive: true });
        fs.writeFileSync(draft, Buffer.concat([Buffer.from(`${headerOf(body)}\n`), body]));
        fs.renameSync(draft, file);
      } catch {
        // A read-only or full disk costs the next run some time, and no more.
        fs.rm(draft, { force: true }, () => {});
      }
    },
  };
}
