// Where an entry point went that a package does not have.
import { childOf } from '../../base/paths.ts';
import type { Repair } from '../../checks/finding.ts';
import { specifiersOf } from '../../code/entries.ts';
import { exportsOfEntry } from '../../code/exports.ts';
import { isInstalled } from '../../code/files.ts';
import { exportsMapOf, splitSpecifier, targetsIn } from '../../code/subpath-map.ts';
import type { Diagnosis } from '../../diagnosis/diagnosis.ts';
import { byText, findLoss, whenOf } from '../../diagnosis/names/index.ts';
import type { Loss } from '../../diagnosis/names/loss.ts';
import { closest } from '../../diagnosis/similar.ts';
import { entriesExporting } from './elsewhere.ts';
import type { Fault } from './fault.ts';
import { manifestIn } from './former-packages.ts';
import { specifierEdit } from './move.ts';

const mapIn = (text: string): Record<string, unknown> => exportsMapOf(manifestIn(text).exports) ?? {};

export async function diagnoseEntry({ context, past, file, use, evidence }: Fault, dir: string): Promise<Diagnosis> {
  const specifier = use.specifier.text.replace(/[?#].*/, '');
  const { subpath } = splitSpecifier(specifier);
  const search = { id: `subpath ${subpath}`, files: [childOf(dir, 'package.json')] };
  const holds = (_path: string, text: string): boolean =>
    text.includes(`"${subpath}"`) && Boolean(mapIn(text)[subpath]);
  const loss =
    past && !isInstalled(`${dir}/`)
      ? await findLoss(context, past, { ...search, holds: byText(past, holds) })
      : undefined;
  const names = use.names.map(({ name }) => name);
  const replacing = (to: string, kind: Repair['kind']): Repair => ({
    kind,
    replacement: to,
    edits: [specifierEdit(context, file, { ...use.specifier, text: specifier }, to)],
  });
  const offered = specifiersOf(context, dir, use.name).filter((it) => !it.includes('*'));

  const key = loss && (await successorIn(loss, subpath));
  const successor = offered.find((it) => key !== undefined && it === use.name + key.slice(1));
  if (loss && successor !== undefined) {
    const exported = exportsOfEntry(context, dir, successor).names;
    const kind = names.every((name) => exported.includes(name)) ? 'safe' : 'suggested';
    return { evidence: `${evidence}; it was renamed to "${key}" ${whenOf(loss)}`, repair: replacing(successor, kind) };
  }
  const removal = loss ? `; it was removed ${whenOf(loss)}` : '';
  const named = names.filter((name) => name !== 'default');
  const [home] = entriesExporting(context, file, use, dir, named);
  const nearest = closest(
    subpath,
    offered.map((it) => splitSpecifier(it).subpath),
  );
  const near = home ?? (nearest && use.name + nearest.slice(1));
  if (near === undefined) return { evidence: evidence + removal, repair: { kind: 'manual' } };
  const hint = home ? `${home} exports ${named.length === 1 ? named[0] : 'these names'}` : `the nearest is ${near}`;
  return { evidence: `${evidence}${removal}; ${hint}`, repair: replacing(near, 'suggested') };
}

/** The one subpath that the change added with the very targets that the lost one had. */
async function successorIn({ file, before, after }: Loss, subpath: string): Promise<string | undefined> {
  const [old, now] = [mapIn(await before(file)), mapIn(await after(file))];
  const targetsOf = (value: unknown): string => JSON.stringify(targetsIn(value));
  const [key, other] = Object.keys(now).filter((it) => !(it in old) && targetsOf(now[it]) === targetsOf(old[subpath]));
  return other === undefined ? key : undefined;
}
