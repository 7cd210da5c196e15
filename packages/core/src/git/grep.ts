import { availableParallelism } from 'node:os';
import { byteFormsOf } from '../base/text.ts';
import { fieldsOf, git } from './git.ts';

export interface SearchOptions {
  /** The text is a Perl expression. Some builds of git lack those, and the search then throws `GitError`. */
  pattern?: boolean;
  /** Names the cache of this kind of search. One cache holds one search, so two kinds would push each other out. */
  slot?: string;
}

const MOST_THREADS = 8;

const asPerl = (character: string): string => `\\x{${character.charCodeAt(0).toString(16)}}`;

// A basic expression cannot hold a NUL, so it matches any character there, and may find a few files too many.
const asBasic = (character: string): string => (character === '\0' ? '[^ ]' : character.replace(/[$*.[\\^]/, '\\$&'));

/** The tracked files that may hold one of the lines of an ASCII text, in UTF-16 too. */
export async function grep(
  root: string,
  place: 'disk' | 'index',
  text: string,
  options?: SearchOptions,
): Promise<string[]> {
  const search = async (syntax: '-P' | '-G', expression: string): Promise<string[]> => {
    const flags = ['-z', '-l', syntax, '--no-color', '--no-full-name', '--no-recurse-submodules'];
    // git would start a thread for each core, and this process is at work on one of them.
    flags.push(`--threads=${Math.min(Math.max(availableParallelism() - 1, 1), MOST_THREADS)}`);
    if (place === 'index') flags.push('--cached');
    return fieldsOf(await git(root, ['grep', ...flags, '-e', expression], { accept: [0, 1] }));
  };
  if (options?.pattern) return search('-P', text);
  const spelled = (spell: typeof asPerl): string[] =>
    text
      .split('\n')
      .flatMap(byteFormsOf)
      .map((form) => form.split('').map(spell).join(''));
  // Perl's expressions are faster, and some builds of git lack them.
  return search('-P', spelled(asPerl).join('|')).catch(() => search('-G', spelled(asBasic).join('\n')));
}
