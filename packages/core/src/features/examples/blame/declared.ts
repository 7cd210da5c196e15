// Whether a type, as it is written, could have a member for some reader. The checker's result does not show that:
// where the reader's own type is missing, `Row & Extras` has become plain `Extras`. So this reads syntax.
import { SymbolFlags, SyntaxKind } from '../compiler/typescript-api.ts';
import type { ast, Symbol } from '../compiler/typescript-api.ts';
import { wordOf } from './site.ts';
import { invitesAdditions, isOurs, mapAll, nodeOf, type Types } from './types.ts';

/** How likely it is that the member exists after all. */
export const CHANCE = {
  none: 0,
  /** The members depend on the reader's types, or on something unresolved. */
  unknown: 1,
  /** Another branch of the type declares it. */
  declared: 2,
} as const;

export type Chance = (typeof CHANCE)[keyof typeof CHANCE];

export const bestOf = (chances: readonly Chance[]): Chance => Math.max(CHANCE.none, ...chances) as Chance;

/** What the type parameters of the aliases on the way stand for. */
type Bindings = ReadonlyMap<ast.Node, { node: ast.Node; bindings: Bindings }>;

/** Types can refer to each other without end. */
const MOST_STEPS = 600;
const DEEPEST_ALIAS = 2;

/** The platform's helpers whose members are those of their first argument. */
const FILTERS = new Set(['Omit', 'Pick', 'Exclude', 'Extract']);

export class DeclaredTypes {
  readonly #types: Types;
  readonly #name: string;
  #steps = 0;

  /** `name` is the member in question. */
  constructor(types: Types, name: string) {
    this.#types = types;
    this.#name = name;
  }

  /** An array, a promise and their like count as what they hold. */
  async chanceIn(
    node: ast.Node | undefined,
    bindings: Bindings = new Map(),
    within: readonly ast.Node[] = [],
  ): Promise<Chance> {
    if (!node || ++this.#steps > MOST_STEPS) return CHANCE.unknown;
    const inAny = async (nodes: readonly (ast.Node | undefined)[]): Promise<Chance> => {
      // One after another, so that the limit of steps falls in the same place each time.
      const chances: Chance[] = [];
      for (const it of nodes) chances.push(await this.chanceIn(it, bindings, within));
      return bestOf(chances);
    };
    switch (node.kind) {
      case SyntaxKind.UnionType:
        return inAny([...(node as ast.UnionTypeNode).types]);
      case SyntaxKind.IntersectionType: {
        // In `Context & Extra` the first part says what the thing is, and the reader seldom adds to it.
        const [first, ...rest] = [...(node as ast.IntersectionTypeNode).types];
        const areExtras = await mapAll(rest, (it) => this.#isFreeParameter(it, bindings));
        return inAny([first, ...rest.filter((_it, at) => !areExtras[at])]);
      }
      case SyntaxKind.ConditionalType:
        return inAny([(node as ast.ConditionalTypeNode).trueType, (node as ast.ConditionalTypeNode).falseType]);
      case SyntaxKind.ArrayType:
        return inAny([(node as ast.ArrayTypeNode).elementType]);
      case SyntaxKind.ParenthesizedType:
      case SyntaxKind.TypeOperator:
      case SyntaxKind.JSDocTypeExpression:
        return inAny([(node as ast.ParenthesizedTypeNode).type]);
      case SyntaxKind.TypeLiteral:
        return (node as ast.TypeLiteralNode).members.some(
          (it) => wordOf((it as ast.PropertySignatureDeclaration).name) === this.#name,
        )
          ? CHANCE.declared
          : CHANCE.none;
      case SyntaxKind.MappedType: {
        const { typeParameter, nameType } = node as ast.MappedTypeNode;
        const keys = typeParameter.constraint as ast.TypeOperatorNode | undefined;
        const onlyFilters = !nameType || nameType.kind === SyntaxKind.ConditionalType;
        if (onlyFilters && keys?.kind === SyntaxKind.TypeOperator) return inAny([keys.type]);
        return this.#chanceInComputed(keys ?? node, bindings);
      }
      case SyntaxKind.IndexedAccessType:
      case SyntaxKind.TypeQuery:
        return this.#chanceInComputed(node, bindings);
      case SyntaxKind.TypeReference:
        return this.#chanceInReference(node as ast.TypeReferenceNode, bindings, within, inAny);
      default:
        return CHANCE.none;
    }
  }

  async #chanceInReference(
    { typeName, typeArguments = [] as never }: ast.TypeReferenceNode,
    bindings: Bindings,
    within: readonly ast.Node[],
    inAny: (nodes: readonly (ast.Node | undefined)[]) => Promise<Chance>,
  ): Promise<Chance> {
    const symbol = await this.#types.symbolAt(typeName);
    const given = [...typeArguments];
    if (!symbol || symbol.declarations.length === 0) return CHANCE.unknown;
    if (!isOurs(symbol)) {
      const isOmitted =
        symbol.name === 'Omit' &&
        given[1]
          ?.getText()
          .split(/[^\w$]+/)
          .includes(this.#name);
      if (
        symbol.name === 'Pick' &&
        given[1]?.kind !== SyntaxKind.TypeReference &&
        !given[1]?.getText().includes(this.#name)
      )
        return CHANCE.none;
      return isOmitted ? CHANCE.none : inAny(FILTERS.has(symbol.name) ? given.slice(0, 1) : given);
    }
    if (symbol.flags & (SymbolFlags.Class | SymbolFlags.Interface)) {
      const members = await this.#types.membersOf(await this.#types.checker.getDeclaredTypeOfSymbol(symbol));
      return members.some(({ name }) => name === this.#name) ? CHANCE.declared : CHANCE.none;
    }
    const declaration = await typeDeclarationOf(symbol);
    if (!declaration || within.includes(declaration)) return CHANCE.none;
    if (symbol.flags & SymbolFlags.TypeParameter) {
      const bound = bindings.get(declaration);
      // The argument was written outside the alias, so the same alias may come again in it.
      return bound ? this.chanceIn(bound.node, bound.bindings, within.slice(0, -1)) : CHANCE.unknown;
    }
    if (!(symbol.flags & SymbolFlags.TypeAlias)) return CHANCE.none;
    const { type, typeParameters = [] } = declaration as ast.TypeAliasDeclaration;
    const inner = new Map<ast.Node, { node: ast.Node; bindings: Bindings }>();
    for (const [at, parameter] of [...typeParameters].entries()) {
      const node = given[at] ?? parameter.defaultType;
      if (node) inner.set(parameter, { node, bindings: given[at] ? bindings : new Map(inner) });
    }
    return this.chanceIn(type, inner, [...within, declaration]);
  }

  /**
   * A type that is worked out from no type parameter, and from no interface that the reader fills, is the same for
   * everyone. The checker's result then holds.
   */
  async #chanceInComputed(node: ast.Node, bindings: Bindings): Promise<Chance> {
    if (++this.#steps > MOST_STEPS) return CHANCE.unknown;
    for (const { typeName } of referencesIn(node)) {
      const symbol = await this.#types.symbolAt(typeName);
      if (!symbol || symbol.declarations.length === 0 || (await this.#isRegistry(symbol))) return CHANCE.unknown;
      if (!(symbol.flags & SymbolFlags.TypeParameter)) continue;
      const bound = bindings.get((await typeDeclarationOf(symbol)) ?? node);
      if (!bound || (await this.#chanceInComputed(bound.node, bound.bindings))) return CHANCE.unknown;
    }
    return CHANCE.none;
  }

  /** An interface in which readers register their own types, or an alias that is worked out from one. */
  async #isRegistry(symbol: Symbol, depth = 0): Promise<boolean> {
    const isNamedType = isOurs(symbol) && symbol.flags & (SymbolFlags.Interface | SymbolFlags.TypeAlias);
    const declaration = isNamedType && depth <= DEEPEST_ALIAS ? await typeDeclarationOf(symbol) : undefined;
    if (!declaration || symbol.flags & SymbolFlags.Interface)
      return declaration !== undefined && invitesAdditions(declaration);
    const { type } = declaration as ast.TypeAliasDeclaration;
    // The type of one member says nothing of which members there are.
    const isMemberList = (node: ast.Node): boolean => node.kind === SyntaxKind.TypeLiteral;
    const symbols = await mapAll(referencesIn(type, isMemberList), ({ typeName }) => this.#types.symbolAt(typeName));
    return (await mapAll(symbols, async (it) => it && this.#isRegistry(it, depth + 1))).some(Boolean);
  }

  async #isFreeParameter(node: ast.Node, bindings: Bindings): Promise<boolean> {
    if (node.kind !== SyntaxKind.TypeReference) return false;
    const symbol = await this.#types.symbolAt((node as ast.TypeReferenceNode).typeName);
    if (!symbol || !(symbol.flags & SymbolFlags.TypeParameter)) return false;
    const bound = bindings.get((await typeDeclarationOf(symbol)) ?? node);
    return !bound || this.#isFreeParameter(bound.node, bound.bindings);
  }
}

/** A value may bear the same name. */
export const typeDeclarationOf = ({ declarations }: Symbol): Promise<ast.Node | undefined> =>
  nodeOf(
    declarations.find(({ kind }) => kind !== SyntaxKind.VariableDeclaration && kind !== SyntaxKind.FunctionDeclaration),
  );

function referencesIn(node: ast.Node, isLeftOut?: (node: ast.Node) => boolean): ast.TypeReferenceNode[] {
  const found = node.kind === SyntaxKind.TypeReference ? [node as ast.TypeReferenceNode] : [];
  if (!isLeftOut?.(node)) node.forEachChild((child) => void found.push(...referencesIn(child, isLeftOut)));
  return found;
}
