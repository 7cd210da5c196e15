// TypeScript and JavaScript, as oxc reads them.
import { type Comment, parseSync, type Program } from 'oxc-parser';
import { LIMITS } from '../../limits.ts';

export interface Script {
  program: Program;
  comments: Comment[];
}

export const isScript = (path: string): boolean => /\.[cm]?[jt]sx?$/i.test(path);

/** The native parser has no limit of its own, and would overflow the stack. */
function isTooDeep(text: string): boolean {
  let depth = 0;
  for (const [bracket] of text.matchAll(/[()[\]{}]/g)) {
    depth = Math.max(depth + ('([{'.includes(bracket) ? 1 : -1), 0);
    if (depth > LIMITS.docNesting) return true;
  }
  return false;
}

/** Undefined when it does not parse. */
export function parseScript(path: string, text: string): Script | undefined {
  if (text.length > LIMITS.docBytes || isTooDeep(text)) return undefined;
  const lang = /\.[cm]?js$/i.test(path) ? 'jsx' : undefined;
  try {
    const { program, comments, errors } = parseSync(path.toLowerCase(), text, { lang, preserveParens: false });
    return errors.length > 0 ? undefined : { program, comments };
  } catch {
    return undefined;
  }
}

interface Loose {
  type?: string;
  value?: unknown;
}

const isBlank = (node: Loose | null): boolean =>
  node?.type === 'EmptyStatement' || (node?.type === 'JSXText' && /^\s*\n\s*$/.test(String(node.value)));

/** Six words in a row make a message for people, and not a value that code depends on. */
const SENTENCE = /(?:(?<!\S)\p{L}+ ){5}\p{L}/u;

/**
 * Equal for code that differs only in comments, layout, quotes and semicolons. With `messages`, the words of each
 * message go there and only its punctuation counts.
 */
export function shapeOf(node: unknown, messages?: string[]): string {
  return JSON.stringify(node, function (this: Loose, key, value: unknown) {
    if (key === 'start' || key === 'end' || key === 'raw') return undefined;
    if (typeof value === 'bigint') return `${value}n`;
    if (messages && typeof value === 'string' && SENTENCE.test(value)) {
      messages.push(value.replace(/[^\p{L}\p{N}]+/gu, ' '));
      return value.replace(/[\p{L}\s]+/gu, '');
    }
    if (key === 'value' && this.type === 'JSXText') return String(value).replace(/\s+/g, ' ');
    return Array.isArray(value) ? value.filter((item) => !isBlank(item)) : value;
  });
}
