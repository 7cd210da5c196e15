// Compares versions of a file by their substance, which is a hash of the text without its whitespace.
import { unlessUnreadable } from '../base/errors.ts';
import { sha256 } from '../base/hashes.ts';
import { nameOf } from '../base/paths.ts';
import { splitLines } from '../base/text.ts';
import type { Context } from '../context/context.ts';
import { memoized } from '../workspace/memoized.ts';
import { comparableText, type PastFiles, type Version } from './past-files.ts';

export const squeezed = (text: string): string => text.replace(/\s+/g, '');

/** A release updates this line in every skill, which does not mean that anybody has reviewed them. */
const STAMP = /^[ \t]*["']?library_version["']?[ \t]*:.*$/gm;

/** In place, which for whole files is many times faster than `squeezed`. Returns the new length. */
function squeeze(bytes: Buffer): number {
  let length = 0;
  for (let index = 0; index < bytes.length; index += 1) {
    const byte = bytes[index] ?? 0;
    if (byte > 0x20) bytes[length++] = byte;
  }
  return length;
}

function substanceOf(path: string, text: string): string {
  const bytes = Buffer.from(nameOf(path) === 'SKILL.md' ? text.replace(STAMP, '') : text);
  return sha256(bytes.subarray(0, squeeze(bytes))).slice(0, 16);
}

/** Equal for two versions that differ only in whitespace. Undefined when this clone lacks the content. */
export function substanceAt(past: PastFiles, version: Version): Promise<string | undefined> {
  return past.fact('substance', version, (text) => substanceOf(version.path, text));
}

/** Empty for a file that is absent, unreadable, binary or huge. */
export function currentText({ workspace }: Context, path: string): string {
  const bytes = unlessUnreadable(() => workspace.read(path));
  return bytes ? comparableText(bytes) : '';
}

export const currentLines = memoized((context: Context, path: string): readonly string[] =>
  splitLines(currentText(context, path)),
);

export const substanceNow = memoized((context: Context, path: string): string =>
  substanceOf(path, currentText(context, path)),
);

/** Whether the file has no uncommitted change of substance. */
export async function isCommitted(context: Context, past: PastFiles, path: string): Promise<boolean> {
  const { history } = past;
  // Try its last commit first, since that answer stays cached when HEAD moves. HEAD can differ only after a merge.
  for (const commit of history.knows(path) ? [history.lastCommit(path), history.head] : []) {
    if (commit && (await substanceAt(past, { commit, path })) === substanceNow(context, path)) return true;
  }
  return false;
}
