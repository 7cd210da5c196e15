// The identifiers that a doc's prose names: in inline code, and as the whole of a heading.
import { splitLines } from '../../base/text.ts';
import { readDoc } from '../../checks/docs.ts';
import type { Context } from '../../context/context.ts';
import type { Heading, InlineCode, Place } from '../../markdown/doc.ts';
import { memoized } from '../../workspace/memoized.ts';

export interface Mention extends Place {
  name: string;
  /** The names before it in a dotted path: `server` in `server.port`. */
  owners: string[];
  /** It is written as only code can be: after a dot, as a call or as a tag. */
  isMarked: boolean;
  /** The code span or the heading's word in which it stands. */
  span: Place & { value: string };
}

const LONGEST_SPAN = 200;
const SHORTEST_NAME = 4;

const DOTTED = /(?<![\p{L}\d_$@#%-])[A-Za-z_$][\w$]*(?:\??\.[A-Za-z_$][\w$]*)*(?![\p{L}\d_$*-])/gu;
const STRING = /(["'`]).*?\1/g;

/** A path, an address, a file, a flag or a command: its words are not identifiers. */
const NOT_CODE =
  /^[-$#@~] |^-|\w\/|\/[\w$*.{[(]|\\|\.(?:[cm]?[jt]sx?|json[c5]?|mdx?|ya?ml|toml|html?|s?css|vue|svelte|astro|py|go|rs|sh|txt|lock|snap|svg|png|com|org|io|dev)$|^(?!(?:new|await|typeof|keyof|async|return|throw|yield|import|export|type|interface|const|let|function|class|extends) )[a-z][\w-]* [\w.@<[-]/;

export const mentionsIn = memoized((context: Context, file: string): Mention[] => {
  const doc = readDoc(context, file);
  if (!doc) return [];
  // The places in a span hold only when nothing in it was escaped.
  const spans = doc.inlineCode.filter(({ value, start, end }) => end - start === value.length);
  const titles = doc.headings.filter(({ text }) => TITLE.test(text)).flatMap((it) => titleSpan(context, file, it));
  return [...spans, ...titles].flatMap(mentionsInSpan);
});

export const linesOf = memoized((context: Context, file: string): string[] =>
  splitLines(context.workspace.text(file) ?? ''),
);

/** API pages seldom put a heading in backticks. One with a capital first is as likely to be a product. */
const TITLE = /^((?:[a-z]\w*\.)*[a-z]{2,}[A-Z]\w*)(?:\(\))?(?:$|\s+[\d{])/;

function titleSpan(context: Context, file: string, { text, line }: Heading): Mention['span'][] {
  const value = TITLE.exec(text)?.[1] ?? '';
  const written = linesOf(context, file)[line - 1] ?? '';
  const at = written.indexOf(value);
  return at < 0 || written.includes('`') ? [] : [{ value, line, column: at + 1 }];
}

function mentionsInSpan({ value, line, column }: Pick<InlineCode, 'value' | 'line' | 'column'>): Mention[] {
  if (value.length < SHORTEST_NAME || value.length > LONGEST_SPAN) return [];
  const span = { value, line, column };
  // Most spans are one plain name.
  if (/^[A-Za-z_$][\w$]*$/.test(value)) return [{ name: value, owners: [], isMarked: false, line, column, span }];
  return mentionsInCode(span);
}

function mentionsInCode(span: Mention['span']): Mention[] {
  const { value, line, column } = span;
  const code = value.replace(STRING, (text) => '"'.padEnd(text.length - 1).concat('"'));
  // A list is a value, and mostly the settings of some other tool.
  if (NOT_CODE.test(code) || /^\[\s*["{]/.test(code)) return [];
  const mentions: Mention[] = [];
  for (const { 0: path, index } of code.matchAll(DOTTED)) {
    const [before, after] = [code.slice(0, index), code.slice(index + path.length)];
    const parts = path.split(/\??\./);
    let at = 0;
    for (const [position, name] of parts.entries()) {
      at = path.indexOf(name, at) + name.length;
      if (name.length < SHORTEST_NAME || (position === 0 && isReadersOwn(before, name, after))) continue;
      const isCalled = position === parts.length - 1 && after.startsWith('(');
      const isMarked = position > 0 || isCalled || /[.<]$/.test(before);
      const owners = parts.slice(0, position);
      mentions.push({ name, owners, isMarked, line, column: column + index + at - name.length, span });
    }
  }
  return mentions;
}

/** A parameter, an argument or a value, whose name is the writer's free choice. */
function isReadersOwn(before: string, name: string, after: string): boolean {
  if (/(?:\b(?:const|let|var|function|class|as) |\.\.\.)$/.test(before)) return true;
  if (before.endsWith('.') || after.startsWith('(')) return false;
  const opener = /[([{][^()[\]{}]*$/.exec(before.replace(/\([^()]*\)|\{[^{}]*\}|\[[^\]]*\]/g, ''))?.[0][0];
  const isType = /^[A-Z][a-z]/.test(name);
  return !isType && (opener === '(' || opener === '[' || /(?:[:=]|=\{|\$\{)\s*$/.test(before));
}
