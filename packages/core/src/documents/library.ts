import { LIMITS } from '../limits.ts';
import type { CacheFile } from '../workspace/cache.ts';
import { refuseOver } from '../workspace/disk.ts';
import { blobId } from '../workspace/hashes.ts';
import { decode } from '../workspace/text.ts';
import type { Dialect, Doc } from './doc.ts';
import { isMdx, parseDoc } from './parse.ts';
import type { Parser } from './parser.ts';

export type FactsByKey = Record<string, unknown>;

/** Parses each content once. The key is made from the bytes themselves, so an entry can never be out of date. */
export class DocLibrary {
  readonly #parser: Parser;
  readonly #cache: CacheFile<FactsByKey> | undefined;
  readonly #used = new Map<string, unknown>();
  #stored: FactsByKey | undefined;
  #hasNew = false;

  constructor(parser: Parser, cache?: CacheFile<FactsByKey>) {
    this.#parser = parser;
    this.#cache = cache;
  }

  /** Throws `Unreadable`. */
  factsOf(path: string, bytes: Buffer, dialect?: Dialect): Doc {
    refuseOver(LIMITS.docBytes, path, bytes.length);
    const kind = `${isMdx(path, dialect) ? 'mdx' : 'md'} ${dialect?.id ?? ''}`;
    return this.derive(kind, bytes, () => parseDoc(this.#parser, path, decode(bytes), dialect));
  }

  /** Keeps any other reading of a file. It must depend on the bytes alone, and be the same after a trip through JSON. */
  derive<T extends object>(kind: string, bytes: Buffer, compute: () => T): T {
    const key = `${blobId(bytes)} ${kind}`;
    let facts = (this.#used.get(key) ?? (this.#stored ??= this.#cache?.load() ?? {})[key]) as T | undefined;
    if (!facts) {
      facts = compute();
      this.#hasNew = true;
    }
    this.#used.set(key, facts);
    return facts;
  }

  /** A run over part of the workspace keeps what the rest needs, until there are more entries than `capacity`. */
  save(capacity: number): void {
    if (this.#hasNew && this.#cache) {
      const used = Object.fromEntries(this.#used);
      const all = { ...this.#stored, ...used };
      this.#cache.save(Object.keys(all).length > capacity ? used : all);
    }
    this.#hasNew = false;
    // An editor's session sees a new content at every key.
    if (this.#used.size > capacity) this.#used.clear();
  }
}
