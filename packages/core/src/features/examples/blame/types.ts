// Questions to the checker of one program. Each costs a message to the compiler, so the answers are remembered.
import { PAGES, SOURCES } from '../compiler/programs.ts';
import { SymbolFlags, SyntaxKind, TypeFlags } from '../compiler/typescript-api.ts';
import type { ast, Checker, NodeHandle, Program, Symbol, Type } from '../compiler/typescript-api.ts';
import type { Fault } from '../verdict.ts';

/** The file of the workspace that holds a declaration. Undefined for a library's, the platform's or an example's. */
export const workspaceFileOf = ({ path }: NodeHandle): string | undefined =>
  path.startsWith(SOURCES) ? path.slice(SOURCES.length) : undefined;

export const isOurs = ({ declarations }: Symbol): boolean => declarations.some((it) => workspaceFileOf(it));

export const isLibrarys = ({ declarations }: { declarations: readonly NodeHandle[] }): boolean =>
  declarations.some(({ path }) => !path.startsWith(SOURCES) && !path.startsWith(PAGES));

export const isReaders = ({ declarations }: Symbol): boolean => declarations.some(({ path }) => path.startsWith(PAGES));

/** The latest request for a node of each file. */
const lastRequests = new Map<string, Promise<unknown>>();

/** The client fetches a node's whole file unless it has it already, so the requests for one file take turns. */
export async function nodeOf(handle: NodeHandle | undefined): Promise<ast.Node | undefined> {
  if (!handle) return undefined;
  const resolve = (): Promise<ast.Node | undefined> => handle.resolve();
  const request = lastRequests.get(handle.path)?.then(resolve, resolve) ?? resolve();
  lastRequests.set(handle.path, request);
  try {
    return await request;
  } finally {
    if (lastRequests.get(handle.path) === request) lastRequests.delete(handle.path);
  }
}

export async function placeOf(handle: NodeHandle): Promise<Fault['declaration'] | undefined> {
  const [file, node] = [workspaceFileOf(handle), await nodeOf(handle)];
  if (file === undefined || !node) return undefined;
  return { file, line: node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1 };
}

export const mapAll = <T, U>(items: readonly T[], convert: (item: T) => Promise<U>): Promise<U[]> =>
  Promise.all(items.map(convert));

/** How far a type's list of members can be trusted, from the most to the least. */
export const TRUST = {
  complete: 0,
  /** It takes in an interface that is there for the reader to add to, or gains members at run time. */
  extensible: 1,
  /** It is written in JavaScript, where code elsewhere may add members. */
  inferred: 2,
  /** A part is unresolved, generic or the reader's own, or it takes any key. */
  open: 3,
} as const;

export type Trust = (typeof TRUST)[keyof typeof TRUST];

export const leastOf = (trusts: readonly Trust[]): Trust => Math.max(TRUST.complete, ...trusts) as Trust;

const UNSETTLED = TypeFlags.AnyOrUnknown | TypeFlags.InstantiableNonPrimitive | TypeFlags.NonPrimitive;

export const isUnsettled = (type: Type): boolean => (type.flags & UNSETTLED) !== 0;

export const isPrimitive = (type: Type): boolean => !isUnsettled(type) && !(type.flags & TypeFlags.StructuredType);

export class Types {
  readonly program: Program;
  readonly checker: Checker;
  readonly #trusts = new Map<Symbol | Type, Promise<Trust>>();
  readonly #symbols = new Map<ast.Node, Promise<Symbol | undefined>>();
  readonly #members = new Map<Type, Promise<readonly Symbol[]>>();

  constructor(program: Program) {
    this.program = program;
    this.checker = program.getProject().checker;
  }

  /** Past any import or export. */
  symbolAt(name: ast.Node): Promise<Symbol | undefined> {
    const find = async (): Promise<Symbol | undefined> => {
      const named = await this.checker.getSymbolAtLocation(name);
      return named && named.flags & SymbolFlags.Alias ? this.checker.getAliasedSymbol(named) : named;
    };
    if (!this.#symbols.has(name)) this.#symbols.set(name, find());
    return this.#symbols.get(name) as Promise<Symbol | undefined>;
  }

  /** The types that the place of a callback takes. */
  async expectedOf(callback: ast.Node): Promise<readonly Type[]> {
    const { checker } = this;
    const isMethod = callback.kind === SyntaxKind.MethodDeclaration;
    const type = await checker.getContextualType((isMethod ? callback.parent : callback) as ast.Expression);
    const expected = type ? await this.alternativesOf(type) : [];
    if (!isMethod) return expected;
    const name = (callback as ast.MethodDeclaration).name.getText();
    const methods = await mapAll(expected, (it) => checker.getTypeOfPropertyOfType(it, name));
    return (await mapAll(methods, async (it) => (it ? this.alternativesOf(it) : []))).flat();
  }

  /** The members of a union, or the type itself. */
  async alternativesOf(type: Type): Promise<readonly Type[]> {
    return type.isUnionType() ? type.getTypes() : [type];
  }

  membersOf(type: Type): Promise<readonly Symbol[]> {
    if (!this.#members.has(type)) this.#members.set(type, this.checker.getPropertiesOfType(type));
    return this.#members.get(type) as Promise<readonly Symbol[]>;
  }

  /** The classes and interfaces that declare these members. */
  async ownersOf(members: readonly Symbol[]): Promise<Symbol[]> {
    const holders = await mapAll(
      members,
      async ({ declarations }) => (await nodeOf(declarations.find(workspaceFileOf)))?.parent,
    );
    const named = [...new Set(holders)].flatMap((it) =>
      it?.kind === SyntaxKind.InterfaceDeclaration || it?.kind === SyntaxKind.ClassDeclaration
        ? ((it as ast.ClassDeclaration).name ?? [])
        : [],
    );
    return (await mapAll(named, (name) => this.symbolAt(name))).filter((it) => it !== undefined);
  }

  /** Of an object type, or an intersection. */
  trustIn(type: Type): Promise<Trust> {
    if (!this.#trusts.has(type)) this.#trusts.set(type, this.#judge(type, []));
    return this.#trusts.get(type) as Promise<Trust>;
  }

  /** `within` are the classes and interfaces on the way here, since they may inherit in a circle. */
  async #judge(type: Type, within: readonly Symbol[]): Promise<Trust> {
    if (isUnsettled(type)) return TRUST.open;
    if (type.isIntersectionType() || type.isUnionType()) {
      return leastOf(await mapAll(await type.getTypes(), (part) => this.#judge(part, within)));
    }
    if (!type.isObjectType()) return TRUST.complete;
    const [symbol, indexes] = await Promise.all([type.getSymbol(), type.getIndexInfos()]);
    if (indexes.some(({ keyType }) => !(keyType.flags & TypeFlags.NumberLike))) return TRUST.open;
    if (!type.isMappedType()) return symbol ? this.#judgeDeclared(symbol, within) : TRUST.complete;
    // `Omit`, `Partial` and their like: the members still know which types they came from.
    const members = await this.membersOf(type);
    // One without members, such as `Partial<unknown>`, stands for a type that its author left out.
    if (members.length === 0) return TRUST.extensible;
    if (members.some((it) => it.declarations.length === 0 || isReaders(it))) return TRUST.open;
    return leastOf(await mapAll(await this.ownersOf(members.filter(isOurs)), (it) => this.#judgeDeclared(it, within)));
  }

  async #judgeDeclared(given: Symbol, within: readonly Symbol[]): Promise<Trust> {
    const symbol = await this.checker.getMergedSymbol(given);
    if (isReaders(symbol) || symbol.flags & SymbolFlags.ValueModule) return TRUST.open;
    if (within.includes(symbol) || !isOurs(symbol)) return TRUST.complete;
    // The workspace only adds to this one, as others may.
    if (isLibrarys(symbol)) return TRUST.open;
    if (symbol.declarations.some(({ path }) => /\.[cm]?jsx?$/.test(path))) return TRUST.inferred;
    const nodes = (await mapAll(symbol.declarations, nodeOf)).filter((it) => it !== undefined);
    if (nodes.some(isGlobal)) return TRUST.open;
    // Whatever is spread into an object may have been unresolved.
    if (nodes.some(hasSpread)) return TRUST.inferred;
    const bases = nodes.flatMap((node) =>
      ((node as ast.InterfaceDeclaration).heritageClauses ?? [])
        .filter(({ token }) => token === SyntaxKind.ExtendsKeyword)
        .flatMap((clause): ast.Node[] => [...clause.types]),
    );
    const own = nodes.some(invitesAdditions) ? TRUST.extensible : TRUST.complete;
    const types = bases.length > 0 ? await this.checker.getTypeAtLocation(bases) : [];
    return leastOf([own, ...(await mapAll(types, (base) => this.#judge(base, [...within, symbol])))]);
  }
}

const ADDS_TO_ITSELF = /\bthis(?: as \w+\))?\[[\w$.]+\]\s*=[^=]|\bnew Proxy\(\s*this\b/;

/** A class that gives itself members at run time, or an interface that names no member, holds metadata, or says so. */
export function invitesAdditions(node: ast.Node): boolean {
  if (node.kind === SyntaxKind.ClassDeclaration) return ADDS_TO_ITSELF.test(node.getText());
  if (node.kind !== SyntaxKind.InterfaceDeclaration) return false;
  const { members, heritageClauses, name } = node as ast.InterfaceDeclaration;
  const comment = node.getSourceFile().text.slice(node.pos, node.getStart());
  const isEmptyOverDefaults =
    members.length === 0 && heritageClauses?.[0]?.types[0]?.getText() === `Default${name.text}`;
  return (
    (heritageClauses ? isEmptyOverDefaults : members.every(({ kind }) => kind === SyntaxKind.IndexSignature)) ||
    /Meta(?:data)?$/.test(name.text) ||
    /augment|declaration merging|declare module/i.test(comment)
  );
}

const isGlobal = (node: ast.Node | undefined): boolean =>
  node !== undefined &&
  ((node.kind === SyntaxKind.ModuleDeclaration && (node as ast.ModuleDeclaration).name.getText() === 'global') ||
    isGlobal(node.parent));

const hasSpread = (node: ast.Node): boolean =>
  node.kind === SyntaxKind.ObjectLiteralExpression &&
  (node as ast.ObjectLiteralExpression).properties.some(({ kind }) => kind === SyntaxKind.SpreadAssignment);
