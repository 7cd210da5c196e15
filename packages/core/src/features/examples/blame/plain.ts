// Whether a declared type means the same for every reader. One that is worked out from a registry, from the reader's
// own types or from something unresolved does not, and the checker's result no longer shows that. So this reads syntax.
import { SymbolFlags, SyntaxKind } from '../compiler/typescript-api.ts';
import type { ast } from '../compiler/typescript-api.ts';
import { typeDeclarationOf } from './declared.ts';
import { mapAll, type Types } from './types.ts';

const PLAIN = new Set([
  SyntaxKind.StringKeyword,
  SyntaxKind.NumberKeyword,
  SyntaxKind.BooleanKeyword,
  SyntaxKind.BigIntKeyword,
  SyntaxKind.SymbolKeyword,
  SyntaxKind.UndefinedKeyword,
  SyntaxKind.VoidKeyword,
  SyntaxKind.LiteralType,
  SyntaxKind.FunctionType,
  SyntaxKind.ConstructorType,
  SyntaxKind.TypeLiteral,
]);

const MOST_STEPS = 12;

/**
 * With `isChoice` the very values count, and not only their kind. `given` are the type parameters of aliases on the way
 * here, whose arguments were plain.
 */
export async function isPlain(
  types: Types,
  node: ast.Node | undefined,
  isChoice: boolean,
  given: readonly ast.Node[] = [],
  steps = 0,
): Promise<boolean> {
  if (!node || steps > MOST_STEPS) return false;
  const all = async (nodes: readonly (ast.Node | undefined)[], known = given): Promise<boolean> =>
    (await mapAll(nodes, (it) => isPlain(types, it, isChoice, known, steps + 1))).every(Boolean);
  switch (node.kind) {
    case SyntaxKind.UnionType:
    case SyntaxKind.IntersectionType:
      return all([...(node as ast.UnionTypeNode).types]);
    case SyntaxKind.ArrayType:
      return all([(node as ast.ArrayTypeNode).elementType]);
    case SyntaxKind.ParenthesizedType:
    case SyntaxKind.JSDocTypeExpression:
      return all([(node as ast.ParenthesizedTypeNode).type]);
    case SyntaxKind.TypeOperator: {
      const { operator, type } = node as ast.TypeOperatorNode;
      return operator === SyntaxKind.ReadonlyKeyword && all([type]);
    }
    case SyntaxKind.IndexedAccessType: {
      // `(typeof CURRENCIES)[number]`
      const { objectType, indexType } = node as ast.IndexedAccessTypeNode;
      return indexType.kind === SyntaxKind.NumberKeyword && /^\(?typeof /.test(objectType.getText());
    }
    case SyntaxKind.TypeReference: {
      const { typeName, typeArguments = [] } = node as ast.TypeReferenceNode;
      const symbol = await types.symbolAt(typeName);
      if (!symbol?.declarations.length) return false;
      if (symbol.flags & (SymbolFlags.Class | SymbolFlags.Interface)) {
        return !symbol.name.endsWith('Array') || all([...typeArguments]);
      }
      const declaration = await typeDeclarationOf(symbol);
      if (!declaration) return false;
      if (symbol.flags & SymbolFlags.TypeParameter) {
        const { constraint } = declaration as ast.TypeParameterDeclaration;
        return given.includes(declaration) || (!isChoice && constraint !== undefined && PLAIN.has(constraint.kind));
      }
      if (!(symbol.flags & SymbolFlags.TypeAlias)) return false;
      const { type, typeParameters = [] } = declaration as ast.TypeAliasDeclaration;
      const areArgumentsPlain = await mapAll([...typeArguments], (it) => all([it]));
      return all(
        [type],
        [...typeParameters].filter((_it, at) => areArgumentsPlain[at]),
      );
    }
    default:
      return PLAIN.has(node.kind);
  }
}
