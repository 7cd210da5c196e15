// The one place that parses JavaScript and TypeScript.
import { type ParseResult, type ParserOptions, parseSync } from 'oxc-parser';
import { messageOf, Unreadable, UsageError } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import { refuseOver } from '../workspace/disk.ts';

/** Reading `program` decodes the whole syntax tree, which costs more than the parse. `module` lists imports and exports. */
export type ParsedScript = Pick<ParseResult, 'program' | 'module' | 'comments'>;

export const isScript = (path: string): boolean => /\.[cm]?[jt]sx?$/i.test(path);

export const isDeclarationFile = (path: string): boolean => /\.d\.[cm]?ts$/i.test(path);

/** Any JavaScript file may hold JSX. A `.ts` file may not, since `<T>x` is a cast there. */
export function syntaxOf(path: string): NonNullable<ParserOptions['lang']> {
  if (isDeclarationFile(path)) return 'dts';
  return /\.[cm]?ts$/i.test(path) ? 'ts' : /\.[cm]?tsx$/i.test(path) ? 'tsx' : 'jsx';
}

/** The native parser recurses, and cannot recover when its stack runs out. */
function nestsTooDeeply(text: string): boolean {
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === 0x28 || code === 0x5b || code === 0x7b) {
      if (++depth > LIMITS.docNesting) return true;
    } else if (depth > 0 && (code === 0x29 || code === 0x5d || code === 0x7d)) depth--;
  }
  return false;
}

/** A fault of the installation must end the run. As a fault of one file it would let all that depends on that file pass. */
function loadParser(): typeof parseSync {
  try {
    // The bundle loads the library when this name is first used, so a run that finds its facts in the cache does not.
    return parseSync;
  } catch (error) {
    throw new UsageError(
      `oxc-parser, which reads JavaScript and TypeScript, cannot be loaded on ${process.platform}-${process.arch}. ` +
        `Install nx-stale again with its optional dependencies. It said: ${messageOf(error)}`,
    );
  }
}

/** The path only tells the language. Offsets are those of `text`. Throws `Unreadable`, also for a syntax error. */
export function parseScript(path: string, text: string): ParsedScript {
  refuseOver(LIMITS.docBytes, path, text.length);
  if (nestsTooDeeply(text)) throw new Unreadable(path, 'too-large', 'its brackets are nested too deeply');
  const parse = loadParser();
  try {
    const result = parse(path.toLowerCase(), text, { lang: syntaxOf(path), preserveParens: false });
    if (result.errors[0]) throw new Error(result.errors[0].message);
    return result;
  } catch (error) {
    throw new Unreadable(path, 'malformed', `it cannot be parsed: ${messageOf(error)}`);
  }
}
