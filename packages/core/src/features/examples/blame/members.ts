// A method or a property that its object does not have.
import { SymbolFlags, SyntaxKind, TypeFlags } from '../compiler/typescript-api.ts';
import type { ast, Type } from '../compiler/typescript-api.ts';
import type { Fault } from '../verdict.ts';
import { Origin } from './origin.ts';
import { firstNameIn, isAccess, isCall, lastNameIn, type Site, spanOf, wordOf } from './site.ts';
import { isPrimitive } from './types.ts';
import { absenceOf } from './unknown-name.ts';

/** `node` is the name, in `object.name` or in `const { name } = object`. */
export async function memberFaultAt(site: Site, node: ast.Node): Promise<Fault | undefined> {
  const { types, example } = site;
  const { parent } = node;
  const name = wordOf(node);
  const isPattern = parent.kind === SyntaxKind.BindingElement;
  const object = isAccess(parent) ? parent.expression : isPattern ? parent.parent : undefined;
  if (name === undefined || !object || example.doubled.includes(firstNameIn(object) ?? '')) return undefined;
  // An ES module that imports a compiled CommonJS one does need `.default`.
  if (name === 'default') return undefined;
  const type = await types.checker.getTypeAtLocation(object);
  const alternatives = (await types.alternativesOf(type)).filter(({ flags }) => !(flags & TypeFlags.Nullable));
  if (alternatives.some(isPrimitive)) return undefined;
  const absence = await absenceOf(site, alternatives, name, () => new Origin(site, name).chanceIn(object));
  if (!absence) return undefined;
  if (await mayBeAnotherThing(site, wordOf(object) ?? '', type, absence.isSlip)) return undefined;
  const { owner = describe(object), isSlip: _isSlip, ...rest } = absence;
  return {
    reason: 'member-missing',
    ...spanOf(site, node, true),
    sentence: `${owner} has no member ${name}`,
    subject: `${owner}.${name}`,
    ...rest,
    ...(isPattern && !(parent as ast.BindingElement).propertyName && { isShorthand: true }),
  };
}

/** A variable that the fence does not declare may be another thing of the same name. Its other uses on the page tell. */
async function mayBeAnotherThing(
  { types, unit, example }: Site,
  variable: string,
  type: Type,
  isSlip: boolean,
): Promise<boolean> {
  const used = unit.uses.get(variable) ?? [];
  const isGuessed = example.guessed.includes(variable);
  if (!isGuessed && !example.inherited.includes(variable)) return false;
  // Docs often give an instance the name of its class, as in `Route.useParams()`.
  if (isGuessed && ((await type.getSymbol())?.flags ?? 0) & SymbolFlags.Class) return true;
  if (isSlip) return false;
  const members = await types.membersOf(type);
  const fitting = used.filter((it) => members.some(({ name }) => name === it)).length;
  const missing = used.length - fitting;
  return isGuessed ? fitting <= missing : missing > 2 && fitting < missing;
}

/** For a type without a name. */
function describe(node: ast.Node): string {
  if (node.kind === SyntaxKind.AwaitExpression) return describe((node as ast.AwaitExpression).expression);
  if (node.kind !== SyntaxKind.ObjectBindingPattern) {
    const word = wordOf(lastNameIn(node));
    return word === undefined ? 'this object' : isCall(node) ? `the result of ${word}` : word;
  }
  const { kind, initializer, parent } = node.parent as ast.VariableDeclaration | ast.ParameterDeclaration;
  if (kind !== SyntaxKind.Parameter) return initializer ? describe(initializer) : 'this object';
  const { name = (parent.parent as Partial<ast.PropertyAssignment>).name } = parent as Partial<ast.MethodDeclaration>;
  return wordOf(name) === undefined ? "the callback's argument" : `the argument of ${wordOf(name)}`;
}
