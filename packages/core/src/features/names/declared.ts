// The names that a source file declares.
import type { Node, Program } from 'oxc-parser';
import { declarationsIn, nodesIn, plainKey } from '../../code/syntax.ts';
import { programOf } from '../../diagnosis/names/likeness.ts';

/** A larger file is generated or bundled. */
export const LARGEST_SOURCE = 512 * 1024;

const MODIFIER = '(?:export|default|declare|abstract|async|public|protected|static|readonly|override|get|pub)';
const KEYWORD = String.raw`(?:function\*?|class|interface|type|enum|namespace|def|fn|struct|trait|func(?: \([^)\n]*\))?)`;
const NAME = String.raw`([A-Za-z_$][\w$]{3,})`;

const DECLARATION = new RegExp(
  [
    String.raw`\n(?:export )?(?:declare )?(?:const|let|var) (?!enum )${NAME}`,
    String.raw`\n[ \t]*(?:${MODIFIER} )*(?:(?:const )?${KEYWORD} ${NAME}|${NAME}\??(?:[:(<]| = (?:async )?[(<]))`,
    String.raw`\n([A-Z][A-Z\d_]{3,}) = `,
    String.raw`\.${NAME} = `,
    String.raw`[{;}] ${NAME}(?:\??:|\([^()\n]*\)(?::| \{))`,
  ].join('|'),
  'g',
);

const EXPORT_LIST = /export(?<![^\n]export) (?:type )?\{[^{}]*\}/g;

/**
 * A guess from the look of each line, which is fast enough for every version of every file. It takes too many.
 * It passes over the paragraphs in `seen`, and adds the others to it: versions of a file share most of theirs.
 */
export function likelyDeclaredIn(text: string, seen?: Set<string>): string[] {
  const names: string[] = [];
  const fresh = seen ? text.split('\n\n').filter((paragraph) => !seen.has(paragraph)) : [text];
  for (const paragraph of fresh) seen?.add(paragraph);
  const lines = `\n${fresh.join('\n')}`;
  DECLARATION.lastIndex = 0;
  // Only one group takes part in a match.
  for (let match = DECLARATION.exec(lines); match; match = DECLARATION.exec(lines))
    names.push((match[3] ?? match[1] ?? match[2] ?? match[4] ?? match[5] ?? match[6]) as string);
  const lists = text.match(EXPORT_LIST)?.join(',').replaceAll('}', ',');
  return names.concat(lists?.match(/[\w$]{4,}(?=\s*,)/g) ?? []);
}

/** Only ASCII names are checked, so a byte can stand for a character, which is much faster than decoding. */
export function asciiOf(bytes: Buffer): string {
  const text = bytes.toString('latin1').replace(/^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)/, '');
  return text.slice(0, 4).includes('\0') ? text.replaceAll('\0', '') : text;
}

/** `export` is a name that other files can use, and `inner` is a member, an option or a name of this file alone. */
export type Standing = 'export' | 'inner';

/** Undefined when the file only uses the name, as it does a dependency's, or has it as a local variable. */
export function standingOf(name: string, path: string, text: string): Standing | undefined {
  const word = name.replaceAll('$', '\\$');
  const program = programOf(path, text);
  if (program) return standingInScript(name, program, text, /\.[cm]?jsx?$/.test(path));
  // `class build(tools.build)` only adapts what is someone else's.
  if (new RegExp(String.raw`\bclass ${word}\([^)]*\.${word}\b`).test(text)) return undefined;
  const declares = new RegExp(
    String.raw`^[ \t]*(?:${MODIFIER} )*${KEYWORD} ${word}\b|^(?:export const )?${word} = `,
    'm',
  );
  return declares.test(text) ? 'inner' : undefined;
}

function standingInScript(name: string, program: Program, text: string, isUntyped: boolean): Standing | undefined {
  const own = declarationsIn(program).get(name);
  const isExported = program.body.some(
    (statement) =>
      statement.type === 'ExportNamedDeclaration' &&
      (own?.some(({ start, end }) => statement.start <= start && end <= statement.end) ||
        statement.specifiers.some(
          ({ exported, local }) =>
            plainKey(exported, false) === name &&
            (own || plainKey(local, false) !== name || statement.source?.value.startsWith('.')),
        )),
  );
  if (isExported) return 'export';
  const lacksName = ({ start, end }: Node): boolean => !text.slice(start, end).includes(name);
  return own || nodesIn(program, lacksName).some((node) => isMember(node, name, isUntyped)) ? 'inner' : undefined;
}

function isMember(node: Node, name: string, isUntyped: boolean): boolean {
  switch (node.type) {
    case 'TSPropertySignature':
    case 'TSMethodSignature':
    case 'MethodDefinition':
    case 'PropertyDefinition':
    case 'TSAbstractMethodDefinition':
      return plainKey(node.key, node.computed) === name;
    // A key is mostly an option that is passed to something else. A schema's key is not, nor a method without types.
    case 'Property':
      return (
        plainKey(node.key, node.computed) === name && (isSchema(node.value) || (isUntyped && 'params' in node.value))
      );
    case 'AssignmentExpression':
      return (
        node.left.type === 'MemberExpression' && isUntyped && plainKey(node.left.property, node.left.computed) === name
      );
    default:
      return false;
  }
}

/** As in `z.string().optional()`. */
function isSchema(value: Node): boolean {
  let node = value;
  while (node.type === 'CallExpression' || node.type === 'MemberExpression')
    node = node.type === 'CallExpression' ? node.callee : node.object;
  return node !== value && node.type === 'Identifier' && /^(?:z|v|yup|Joi|Type|Schema)$/.test(node.name);
}
