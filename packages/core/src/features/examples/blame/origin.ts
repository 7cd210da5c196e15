// Follows a value back to where its type is written, to see whether it could have a member for some reader.
import { fileOf } from '../compiler/programs.ts';
import { SignatureKind, SymbolFlags, SyntaxKind, TypeFlags } from '../compiler/typescript-api.ts';
import type { ast, Signature, Symbol } from '../compiler/typescript-api.ts';
import { signaturesOf } from './calls.ts';
import { bestOf, CHANCE, type Chance, DeclaredTypes } from './declared.ts';
import { type Call, isAccess, isCall, type Site, wordOf } from './site.ts';
import { isLibrarys, mapAll, nodeOf } from './types.ts';

export class Origin {
  readonly #site: Site;
  readonly #name: string;
  /** A declaration can lead back to itself, as a parameter does whose type was inferred from it. */
  readonly #seen = new Set<ast.Node>();

  /** `name` is the member in question. */
  constructor(site: Site, name: string) {
    this.#site = site;
    this.#name = name;
  }

  /** `node` is an expression, or a pattern such as `{ a, b }`. */
  async chanceIn(node: ast.Node): Promise<Chance> {
    switch (node.kind) {
      case SyntaxKind.ParenthesizedExpression:
      case SyntaxKind.NonNullExpression:
      case SyntaxKind.SatisfiesExpression:
      case SyntaxKind.AwaitExpression:
      case SyntaxKind.ElementAccessExpression:
        return this.chanceIn((node as ast.AwaitExpression).expression);
      case SyntaxKind.AsExpression: {
        const { type, expression } = node as ast.AsExpression;
        return type.getText() === 'const' ? this.chanceIn(expression) : this.#inType(type);
      }
      case SyntaxKind.NewExpression:
      case SyntaxKind.ObjectLiteralExpression:
      case SyntaxKind.SuperKeyword:
        return CHANCE.none;
      case SyntaxKind.ObjectBindingPattern:
      case SyntaxKind.ArrayBindingPattern:
        return this.#inDeclaration(node.parent);
      case SyntaxKind.Identifier:
        return this.#inSymbol(await this.#site.types.symbolAt(node));
      case SyntaxKind.PropertyAccessExpression:
        if (await this.#followsGuess(node)) return CHANCE.unknown;
        return this.#inSymbol(await this.#site.types.symbolAt((node as ast.PropertyAccessExpression).name));
      case SyntaxKind.CallExpression:
        if (await this.#isInSomeOverload(node as ast.CallExpression)) return CHANCE.declared;
        return (await this.#followsGuess(node)) ? CHANCE.unknown : this.#inResult(node as ast.CallExpression);
      default:
        return CHANCE.unknown;
    }
  }

  async #inType(node: ast.Node | undefined): Promise<Chance> {
    // A type that an example names without importing it may be one that its writer only imagines.
    const { unit, example } = this.#site;
    const isOwn = node?.getSourceFile().fileName === fileOf(unit, example);
    if (
      isOwn &&
      node
        .getText()
        .split(/[^\w$]+/)
        .some((it) => example.guessed.includes(it))
    )
      return CHANCE.unknown;
    return new DeclaredTypes(this.#site.types, this.#name).chanceIn(node);
  }

  async #inSymbol(symbol: Symbol | undefined): Promise<Chance> {
    if (!symbol || symbol.declarations.length === 0 || isLibrarys(symbol)) return CHANCE.unknown;
    if (!(symbol.flags & (SymbolFlags.Variable | SymbolFlags.Property | SymbolFlags.Accessor))) return CHANCE.none;
    const node = await nodeOf(symbol.valueDeclaration ?? symbol.declarations[0]);
    return node ? this.#inDeclaration(node) : CHANCE.unknown;
  }

  async #inDeclaration(node: ast.Node): Promise<Chance> {
    if (this.#seen.has(node)) return CHANCE.unknown;
    this.#seen.add(node);
    const { checker } = this.#site.types;
    const { type, initializer, name } = node as Partial<ast.VariableDeclaration>;
    if (type) return this.#inType(type);
    switch (node.kind) {
      case SyntaxKind.Parameter:
        return this.#inParameter(node as ast.ParameterDeclaration);
      case SyntaxKind.BindingElement: {
        const key = wordOf((node as ast.BindingElement).propertyName ?? name);
        if (key === undefined || node.parent.kind !== SyntaxKind.ObjectBindingPattern) return CHANCE.unknown;
        return this.#inSymbol(await checker.getPropertyOfType(await checker.getTypeAtLocation(node.parent), key));
      }
      case SyntaxKind.ShorthandPropertyAssignment:
        return this.#inSymbol(await checker.getShorthandAssignmentValueSymbol(node));
      case SyntaxKind.ExportAssignment:
        return this.chanceIn((node as ast.ExportAssignment).expression);
      default: {
        const loop = node.parent.parent as ast.ForOfStatement | undefined;
        const value = loop?.kind === SyntaxKind.ForOfStatement ? loop.expression : initializer;
        return value ? this.chanceIn(value) : CHANCE.unknown;
      }
    }
  }

  /** A callback's parameter has the type that its receiver declares. */
  async #inParameter(parameter: ast.ParameterDeclaration): Promise<Chance> {
    const { checker } = this.#site.types;
    const callback = parameter.parent as ast.ArrowFunction;
    const expected = await this.#site.types.expectedOf(callback);
    const signatures = (await mapAll(expected, (it) => checker.getSignaturesOfType(it, SignatureKind.Call))).flat();
    const at = [...callback.parameters].indexOf(parameter);
    const symbols = await mapAll(signatures, async (signature) => (await signature.getParameters())[at]);
    if (symbols.length === 0) return CHANCE.unknown;
    if (symbols.some((it) => it && isLibrarys(it))) return this.#inReceiverOf(callback.parent);
    return bestOf(await mapAll([...new Set(symbols)], (symbol) => this.#inSymbol(symbol)));
  }

  /** The methods of arrays and promises, such as `find` and `then`, hand on what their object holds. */
  async #inReceiverOf(call: ast.Node): Promise<Chance> {
    const callee = isCall(call) ? call.expression : call;
    return isAccess(callee) ? this.chanceIn(callee.expression) : CHANCE.unknown;
  }

  async #inResult(call: ast.CallExpression): Promise<Chance> {
    const signature = await this.#site.types.checker.getResolvedSignature(call);
    if (!signature.declaration) return CHANCE.unknown;
    if (isLibrarys({ declarations: [signature.declaration] })) return this.#inReceiverOf(call);
    const {
      type,
      typeParameters,
      parameters = [],
    } = ((await nodeOf(signature.declaration)) ?? {}) as Partial<ast.FunctionDeclaration>;
    // A helper such as `define<T>(value: T): T` hands back what it is given.
    const isParameter = typeParameters?.some(({ name }) => name.text === type?.getText());
    const given = call.arguments[[...parameters].findIndex((it) => it.type?.getText() === type?.getText())];
    if (isParameter && given) return this.chanceIn(given);
    if (type) return this.#inType(type);
    const result = typeParameters && (await (await signature.getReturnType()).getSymbol());
    const isFixed =
      !typeParameters || (result?.flags ?? 0) & (SymbolFlags.Class | SymbolFlags.Interface | SymbolFlags.ObjectLiteral);
    return isFixed ? CHANCE.none : CHANCE.unknown;
  }

  /** An overload with an unresolved parameter takes any argument, and so hides the one that was meant. */
  async #isInSomeOverload(call: ast.CallExpression): Promise<boolean> {
    const { checker } = this.#site.types;
    const signatures = await signaturesOf(this.#site, call);
    if (signatures.length < 2) return false;
    const chosen = await checker.getResolvedSignature(call);
    const taken = await Promise.all([...call.arguments].map((_it, at) => checker.getParameterType(chosen, at)));
    if (!taken.some(({ flags }) => flags & TypeFlags.Any)) return false;
    const nodes = await mapAll(signatures, ({ declaration }) => nodeOf(declaration));
    const chances = await mapAll(nodes, (node) => this.#inType((node as ast.FunctionDeclaration | undefined)?.type));
    return chances.includes(CHANCE.declared);
  }

  /** Whether some call in a chain such as `until(x).not` had to pick an overload for an argument of no known type. */
  async #followsGuess(node: ast.Node): Promise<boolean> {
    if (isCall(node) && (await this.#isGuess(node))) return true;
    return (isCall(node) || isAccess(node)) && this.#followsGuess(node.expression);
  }

  async #isGuess(call: Call): Promise<boolean> {
    const signatures = await signaturesOf(this.#site, call);
    if (signatures.length < 2 || !call.arguments?.length) return false;
    const given = await this.#site.types.checker.getTypeAtLocation([...call.arguments]);
    if (!given.some(({ flags }) => flags & TypeFlags.AnyOrUnknown)) return false;
    const resultOf = async ({ declaration }: Signature): Promise<string[]> =>
      !declaration || isLibrarys({ declarations: [declaration] })
        ? []
        : [((await nodeOf(declaration)) as ast.FunctionDeclaration).type?.getText().replace(/<[^]*/, '') ?? ''];
    return new Set((await mapAll(signatures, resultOf)).flat()).size > 1;
  }
}
