// Where a package went that the workspace does not have.
import { workspaceFolderOf } from '../../code/entries.ts';
import type { Diagnosis } from '../../diagnosis/diagnosis.ts';
import { byText, findLoss, whenOf } from '../../diagnosis/names/index.ts';
import type { Loss } from '../../diagnosis/names/loss.ts';
import type { PastFiles } from '../../history/past-files.ts';
import { entriesExporting } from './elsewhere.ts';
import type { Fault } from './fault.ts';
import { manifestIn, manifestsOnceNamed } from './former-packages.ts';
import { specifierEdit } from './move.ts';
import { nearMissOf } from './packages.ts';
import { packageWord } from './report.ts';

/** The edit is only ever suggested: the registry may still have the old package, and the doc may mean that. */
export async function diagnosePackage({ context, past, file, use, evidence }: Fault): Promise<Diagnosis> {
  const { name } = use;
  const files = past ? await manifestsOnceNamed(context, past, name) : [];
  const holds = (_path: string, text: string): boolean => text.includes(`"${name}"`) && manifestIn(text).name === name;
  const loss =
    past && files.length > 0
      ? await findLoss(context, past, { id: `package ${name}`, files, holds: byText(past, holds) })
      : undefined;
  const next = past && loss && (await nextNameIn(past, loss));
  const renamed = next !== undefined && workspaceFolderOf(context, next) !== undefined ? next : undefined;
  const replacement = renamed ?? nearMissOf(context, file, name);
  const told = loss
    ? `${evidence}; it was ${next === undefined ? 'removed' : `renamed to ${next}`} ${whenOf(loss)}`
    : evidence;
  // A package that was split up lives on in several.
  const names = use.names.flatMap((it) => (it.name === 'default' ? [] : it.name));
  const homes = loss ? entriesExporting(context, file, use, undefined, names) : [];
  const [home] = homes;
  if (home !== undefined && !homes.includes(use.specifier.text.replace(name, replacement ?? name))) {
    const edits = [specifierEdit(context, file, use.specifier, home)];
    const hint = `${home} exports ${names.length === 1 ? names[0] : 'these names'}`;
    return { evidence: `${told}; ${hint}`, repair: { kind: 'suggested', replacement: home, edits } };
  }
  if (replacement === undefined) return { evidence: told, repair: { kind: 'manual' } };
  const edits = [specifierEdit(context, file, packageWord(use), replacement)];
  return { evidence: told, repair: { kind: 'suggested', replacement, edits } };
}

/** The name that the same package.json has after the change, which may also have moved it. */
async function nextNameIn(past: PastFiles, { commit, file, after }: Loss): Promise<string | undefined> {
  const text = (await after(file)) || (await after((commit && (await past.renamedTo({ commit, path: file }))) ?? file));
  const { name } = manifestIn(text);
  return typeof name === 'string' ? name : undefined;
}
