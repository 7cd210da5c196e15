// The signatures that a call may mean, and a call with the wrong number of arguments.
import { counted } from '../../../base/collections.ts';
import { SignatureKind, SyntaxKind } from '../compiler/typescript-api.ts';
import type { ast, Signature } from '../compiler/typescript-api.ts';
import { PLACEHOLDER } from '../fragment.ts';
import type { Fault } from '../verdict.ts';
import { type Call, firstNameIn, isAccess, isElement, lastNameIn, type Site, spanOf, wordOf } from './site.ts';
import { isReaders, isUnsettled, mapAll, nodeOf, placeOf, TRUST, workspaceFileOf } from './types.ts';

export const calleeOf = (call: Call | ast.JsxOpeningElement): ast.Node =>
  isElement(call) ? call.tagName : call.expression;

/** As they are declared, overloads included. None where the callee is in doubt. */
export async function signaturesOf(site: Site, call: Call | ast.JsxOpeningElement): Promise<readonly Signature[]> {
  const { checker } = site.types;
  const callee = calleeOf(call);
  if (site.example.doubled.includes(firstNameIn(callee) ?? '')) return [];
  const type = await checker.getNonNullableType(await checker.getTypeAtLocation(callee));
  if (isUnsettled(type) || type.isUnionType()) return [];
  const kind = call.kind === SyntaxKind.NewExpression ? SignatureKind.Construct : SignatureKind.Call;
  const signatures = await checker.getSignaturesOfType(type, kind);
  // A fragment of a subclass often leaves out its constructor, and so seems to have that of its base.
  const symbol = kind === SignatureKind.Construct ? await type.getSymbol() : undefined;
  if (symbol && isReaders(symbol)) return [];
  // An interface may inherit more overloads from something that is unresolved.
  if (type.isTypeReference() && (await site.types.trustIn(type)) === TRUST.open) return [];
  if (isAccess(callee) && (await hasLostPart(site, callee.expression))) return [];
  return signatures.length === 0 && isElement(call) ? type.getConstructSignatures() : signatures;
}

/** `Omit<Koa, 'listen'> & App` takes any key where Koa is unresolved, and each method may lack Koa's overloads. */
async function hasLostPart({ types: { checker } }: Site, object: ast.Node): Promise<boolean> {
  const type = await checker.getTypeAtLocation(object);
  const mapped = type.isIntersectionType()
    ? (await type.getTypes()).filter((it) => it.isObjectType() && it.isMappedType())
    : [];
  return (await mapAll(mapped, (it) => it.getStringIndexType())).some((it) => it && isUnsettled(it));
}

const isInBranch = ({ parent }: ast.Node): boolean =>
  parent.kind === SyntaxKind.ConditionalType || (parent.kind === SyntaxKind.ParenthesizedType && isInBranch(parent));

/** Undefined where a rest parameter or a conditional type makes the number depend on types. */
async function rangeOf({ declaration }: Signature): Promise<[least: number, most: number] | undefined> {
  const node = (await nodeOf(declaration)) as ast.SignatureDeclaration | undefined;
  const parameters = node?.parameters?.filter(({ name }) => wordOf(name) !== 'this');
  if (!node || !parameters || isInBranch(node) || parameters.some((it) => it.dotDotDotToken)) return undefined;
  return [parameters.findLastIndex((it) => !it.questionToken && !it.initializer) + 1, parameters.length];
}

export async function countFaultAt(site: Site, call: Call): Promise<Fault | undefined> {
  const given = [...(call.arguments ?? [])];
  if (given.some((it) => it.kind === SyntaxKind.SpreadElement || wordOf(it) === PLACEHOLDER)) return undefined;
  // A function of one word that no fence so far imports may be another library's.
  if (site.example.guessed.some((it) => it === wordOf(call.expression) && /^[a-z]+$/.test(it))) return undefined;
  const signatures = await signaturesOf(site, call);
  const handle = signatures[0]?.declaration;
  if (!handle || !signatures.every(({ declaration }) => declaration && workspaceFileOf(declaration))) return undefined;
  const ranges = await mapAll(signatures, rangeOf);
  if (!ranges.every((range) => range !== undefined)) return undefined;
  const [least, most] = [Math.min(...ranges.map(([it]) => it)), Math.max(...ranges.map(([, it]) => it))];
  // Empty brackets only name the function, and a comment or dots may stand for what is left out.
  const rest = site.example.code.slice(given.at(-1)?.end, call.end);
  const isShort = given.length > 0 && given.length < least && /^,?\s?\s*\)$/.test(rest) && !/\n\s*\n/.test(rest);
  const declaration = given.length > most || isShort ? await placeOf(handle) : undefined;
  if (!declaration) return undefined;
  const callee = lastNameIn(call.expression);
  const name = wordOf(callee) ?? 'this function';
  const bound = least === most ? '' : isShort ? 'at least ' : 'at most ';
  const takes = most === 0 ? 'no arguments' : bound + counted(isShort ? least : most, 'argument');
  return {
    reason: 'argument-count',
    ...spanOf(site, callee),
    sentence: `${name} takes ${takes}, and is given ${given.length}`,
    subject: name,
    declaration,
  };
}
