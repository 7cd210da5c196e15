// A value that is plainly of another kind than its place takes. Finer differences are too often a fragment's own.
import { closest } from '../../../diagnosis/similar.ts';
import { SyntaxKind, TypeFlags } from '../compiler/typescript-api.ts';
import type { ast, Type } from '../compiler/typescript-api.ts';
import type { Fault } from '../verdict.ts';
import { isPlain } from './plain.ts';
import { type Site, spanOf } from './site.ts';
import { alternativesIn, type Slot, typeNodeOf } from './slots.ts';
import { isPrimitive, isUnsettled, mapAll, placeOf, TRUST } from './types.ts';

const WRITTEN = new Map([
  [SyntaxKind.StringLiteral, 'a string'],
  [SyntaxKind.NoSubstitutionTemplateLiteral, 'a string'],
  [SyntaxKind.TemplateExpression, 'a string'],
  [SyntaxKind.NumericLiteral, 'a number'],
  [SyntaxKind.TrueKeyword, 'a boolean'],
  [SyntaxKind.FalseKeyword, 'a boolean'],
  [SyntaxKind.ObjectLiteralExpression, 'an object'],
  [SyntaxKind.ArrayLiteralExpression, 'an array'],
  [SyntaxKind.ArrowFunction, 'a function'],
  [SyntaxKind.FunctionExpression, 'a function'],
]);

const PRIMITIVES: [TypeFlags, string][] = [
  [TypeFlags.StringLike, 'a string'],
  [TypeFlags.NumberLike, 'a number'],
  [TypeFlags.BooleanLike, 'a boolean'],
];

const primitiveKindOf = ({ flags }: Type): string | undefined => PRIMITIVES.find(([it]) => flags & it)?.[1];

/** `anything` where it cannot be told, and undefined for `undefined` and its like. */
async function kindOf(site: Site, type: Type): Promise<string | undefined> {
  const { types } = site;
  if (isPrimitive(type)) return primitiveKindOf(type);
  if (isUnsettled(type)) return 'anything';
  if (type.isIntersectionType()) {
    const parts = await type.getTypes();
    const branded = parts.find(isPrimitive);
    if (branded) return primitiveKindOf(branded);
    // Two declarations of one option disagree, and the doc may follow either.
    const kinds = await mapAll(parts, (part) => kindOf(site, part));
    if (kinds.includes('an array') && kinds.some((it) => it !== 'an array')) return 'anything';
  }
  if (await types.checker.isArrayLikeType(type)) return 'an array';
  if ((await type.getCallSignatures()).length > 0) return 'a function';
  const isKnown = (await types.membersOf(type)).length > 0 && (await types.trustIn(type)) <= TRUST.extensible;
  return isKnown ? 'an object' : 'anything';
}

const listed = (words: readonly string[]): string =>
  words.length < 2 ? words.join('') : `${words.slice(0, -1).join(', ')} or ${words.at(-1)}`;

const WRONG_ON_PURPOSE = /^(?:invalid(?!at)|non-?existent|bogus|not[-_ ]an?[-_ ])/i;
const MOST_CHOICES = 6;
const COMMENT = /\/\*[^]*?\*\/|(?<=\s)\/\/.*/g;

/** `place` names what takes the value: an option, or a function. */
export async function mismatchAt(
  site: Site,
  value: ast.Node,
  slots: readonly Slot[],
  place: string,
): Promise<Fault | undefined> {
  const { checker } = site.types;
  const isVariable = value.kind === SyntaxKind.Identifier && !site.example.doubled.includes(value.getText());
  if (!WRITTEN.has(value.kind) && !isVariable) return undefined;
  // Dots in a string, or no more than a comment in brackets, stand for the reader's own value.
  if (/^(?:['"`](?:\.{3}|_|___|<.*>)?['"`]|\{[\s_]*\}|\[[\s_]*\])$/.test(value.getText().replace(COMMENT, '')))
    return undefined;
  const given = await checker.getTypeAtLocation(value);
  if (given.isStringLiteralType() && WRONG_ON_PURPOSE.test(given.value)) return undefined;
  const kind = WRITTEN.get(value.kind) ?? primitiveKindOf(given);
  if (kind === undefined) return undefined;
  const alternatives = await alternativesIn(site, slots);
  const kinds = await mapAll(alternatives, (type) => kindOf(site, type));
  const alike = alternatives.filter((_type, at) => kinds[at] === kind);
  const isChoice = !isVariable && given.isLiteralType() && alike.every((type) => type.isLiteralType());
  if (kinds.includes('anything') || !kinds.some(Boolean) || (alike.length > 0 && !isChoice)) return undefined;
  if ((await mapAll(alternatives, (type) => checker.isTypeAssignableTo(given, type))).some(Boolean)) return undefined;
  if (
    !(await mapAll(slots, async (slot) => isPlain(site.types, await typeNodeOf(slot), alike.length > 0))).every(Boolean)
  )
    return undefined;
  const [declaration, ...others] = await mapAll(slots, async ({ symbol }) => {
    const handle = symbol?.declarations[0];
    return handle && placeOf(handle);
  });
  if (!declaration || others.includes(undefined)) return undefined;

  const valueOf = (type: Type): string | undefined =>
    type.isLiteralType() ? (type.isStringLiteralType() ? `'${type.value}'` : String(type.value)) : undefined;
  const choices = alike.flatMap((type) => valueOf(type) ?? []);
  const shown = choices.length > MOST_CHOICES ? [...choices.slice(0, MOST_CHOICES - 1), 'others'] : choices;
  const takes = listed(shown.length > 0 ? shown : [...new Set(kinds.filter((it) => it !== undefined))]);
  const suggestion = given.isStringLiteralType() ? closest(`'${given.value}'`, choices) : undefined;
  return {
    reason: 'type-mismatch',
    ...spanOf(site, value),
    sentence: `${place} takes ${takes}, and is given ${choices.length > 0 ? valueOf(given) : kind}`,
    subject: place,
    declaration,
    suggestion,
  };
}
