// Whether the workspace's own types prove that a name is none of their members.
import { decode } from '../../../base/text.ts';
import { closest } from '../../../diagnosis/similar.ts';
import { isStandIn } from '../../imports/doubts.ts';
import type { NodeHandle, Symbol, Type } from '../compiler/typescript-api.ts';
import { PLACEHOLDER } from '../fragment.ts';
import type { Fault } from '../verdict.ts';
import { CHANCE, type Chance } from './declared.ts';
import type { Site } from './site.ts';
import { isOurs, isPrimitive, leastOf, mapAll, placeOf, TRUST, workspaceFileOf } from './types.ts';

/** With this many options of its own, a type is open for the odd plugin, and is no blank for the reader to fill in. */
const MANY_OPTIONS = 15;

export interface Absence extends Pick<Fault, 'declaration' | 'homes' | 'members' | 'suggestion'> {
  /** The type's name, where it has one. */
  owner?: string;
  /** The suggestion is so like the name that it must be what was meant. */
  isSlip: boolean;
}

/**
 * `alternatives` are all the types that the object may have. One that has the name clears it. `chance` looks at the
 * type as it is written, and `siblings` are the other names in the object.
 */
export async function absenceOf(
  site: Site,
  alternatives: readonly Type[],
  name: string,
  chance: () => Promise<Chance>,
  siblings: readonly string[] = [],
): Promise<Absence | undefined> {
  const { types, unit } = site;
  if (name === PLACEHOLDER || name === '_' || isStandIn(name) || unit.added.has(name)) return undefined;
  const objects = alternatives.filter((type) => !isPrimitive(type));
  const lists = await mapAll(objects, (type) => types.membersOf(type));
  const ours = lists.flat().filter(isOurs);
  if (ours.length === 0 || lists.flat().some((member) => member.name === name)) return undefined;
  for (const [at, type] of objects.entries()) {
    // `{}` takes anything, and is often what remains of a type that the reader's code should have filled.
    if (lists[at]?.length === 0 && (await type.getCallSignatures()).length === 0) return undefined;
  }

  const members = [...new Set(ours.map((member) => member.name))].filter((it) => /^[a-z$][\w$]*$/i.test(it)).sort();
  const ordinary = members.filter((it) => it.startsWith('$') === name.startsWith('$'));
  const misspelt = closest(name, ordinary) ?? soleScramble(name, ordinary);
  const suggestion = misspelt ?? soleExtension(name, ordinary);
  const isSlip = misspelt !== undefined || (suggestion !== undefined && wordsOf(name).length > 1);
  const trust = leastOf(await mapAll(objects, (type) => types.trustIn(type)));
  const isMostlyOurs = siblings.length > 0 && members.length >= MANY_OPTIONS;
  if (trust === TRUST.open || (trust === TRUST.extensible && !isSlip && !isMostlyOurs)) return undefined;
  if (trust === TRUST.inferred && isWrittenInSources(site, name)) return undefined;
  const addedTo = unit.addedByPackages.filter((it) => it.endsWith(`.${name}`)).map((it) => it.split('.')[0]);
  if (addedTo.length > 0) {
    // An empty interface has no member by which to know it.
    if (trust === TRUST.extensible) return undefined;
    const own = await mapAll(objects, (type) => type.getSymbol());
    if ([...own, ...(await types.ownersOf(ours))].some((it) => it && addedTo.includes(it.name))) return undefined;
  }
  // Where the members depend on the reader's choices, a name that the sources declare is one of those and no slip.
  const mayBeUnknown = isSlip && !isMemberInSources(site, name);
  if ((await chance()) > (mayBeUnknown ? CHANCE.unknown : CHANCE.none)) return undefined;

  const fits = lists.map((list) => (list.some(isOurs) ? list.filter((it) => siblings.includes(it.name)).length : -1));
  const main = objects[fits.indexOf(Math.max(...fits))] as Type;
  const symbols = await Promise.all([main.getAliasSymbol(), main.getSymbol()]);
  const owner = symbols.find((it) => it && isOurs(it) && !/__|^default$/.test(it.name));
  const near = ours.find((member) => member.name === suggestion);
  const declaration = await placeOf(ourDeclarationOf(owner ?? near ?? (ours[0] as Symbol)));
  const homes = [...ours, ...(owner ? [owner] : [])].flatMap((it) => workspaceFileOf(ourDeclarationOf(it)) ?? []);
  return (
    declaration && { owner: owner?.name, declaration, homes: [...new Set(homes)].sort(), members, suggestion, isSlip }
  );
}

const ourDeclarationOf = ({ declarations }: Symbol): NodeHandle => declarations.find(workspaceFileOf) as NodeHandle;

const wordsOf = (name: string): string[] => name.split(/(?=[A-Z])/).map((word) => word.toLowerCase());

/** The one member with the same letters, as after a swap. In a short name that is too far for `closest`. */
function soleScramble(name: string, members: readonly string[]): string | undefined {
  const lettersOf = (word: string): string => `${word[0]}${[...word].sort().join('')}`;
  const found = name.length > 4 ? members.filter((it) => lettersOf(it) === lettersOf(name)) : [];
  return found.length === 1 ? found[0] : undefined;
}

/** The one member that has a word more or a word less, as `inputValidator` has beside `validator`. */
function soleExtension(name: string, members: readonly string[]): string | undefined {
  const isOneMore = (long: string[], short: string[]): boolean =>
    long.some((_word, at) => long.toSpliced(at, 1).join() === short.join());
  const own = wordsOf(name);
  const found = members.filter((it) => isOneMore(wordsOf(it), own) || (own.length > 2 && isOneMore(own, wordsOf(it))));
  return found.length === 1 ? found[0] : undefined;
}

function isMemberInSources(site: Site, name: string): boolean {
  const member = new RegExp(String.raw`^[ \t]+(?:readonly )?${name.replace(/\W/g, '\\$&')}\??[:(<]`, 'm');
  return isWrittenInSources(site, name, (bytes) => member.test(decode(bytes)));
}

const isWrittenInSources = ({ unit }: Site, name: string, fits = (_bytes: Buffer): boolean => true): boolean =>
  [...unit.sources.values()].some(({ files }) => files.some(({ bytes }) => bytes.includes(name) && fits(bytes)));
