// One page may serve several adapters of a library, each in a section such as `<TabItem value="vue">`. A name that a
// fence there does not import is that adapter's, whichever the page imported last.
import { workspaceFolderOf } from '../../code/entries.ts';
import { exportsOfEntry } from '../../code/exports.ts';
import { splitSpecifier } from '../../code/subpath-map.ts';
import type { Context } from '../../context/context.ts';
import type { Fence } from '../../markdown/doc.ts';
import type { Import } from './names.ts';

const TAG = /^[ \t]*<(\/?)([A-Z][\w.]*)([^<>\n]{0,300})>[ \t]*\r?$/gm;
const LABEL = /(?<=["'])[a-z][a-z -]{1,19}(?=["'])/gi;

/** For each fence, the quoted words of the nearest component around it that has any. */
export function labelsAround(source: string, fences: readonly Fence[]): string[][] {
  const open: { name: string; labels: string[] }[] = [];
  let from = 0;
  return fences.map(({ start, end }) => {
    for (const [, closes, name = '', attributes = ''] of source.slice(from, start).matchAll(TAG)) {
      const labels = attributes.toLowerCase().match(LABEL) ?? [];
      if (closes)
        open.length = Math.max(
          open.findLastIndex((it) => it.name === name),
          0,
        );
      else if (!attributes.endsWith('/')) open.push({ name, labels });
    }
    from = end;
    return open.findLast(({ labels }) => labels.length > 0)?.labels ?? [];
  });
}

/** The same name from the sibling package that the labels name, if that exports it. */
export function inSection(context: Context, meaning: Import, labels: readonly string[]): Import {
  const { name: own, subpath } = splitSpecifier(meaning.from);
  if (labels.length === 0 || subpath !== '.' || workspaceFolderOf(context, own) === undefined) return meaning;
  const siblings = labels.flatMap((label) => siblingsOf(own, label).find((it) => workspaceFolderOf(context, it)) ?? []);
  const exportsIt = (name: string): boolean =>
    exportsOfEntry(context, workspaceFolderOf(context, name) ?? '.', name).names.includes(meaning.name);
  return siblings.includes(own) ? meaning : { ...meaning, from: siblings.find(exportsIt) ?? own };
}

/** For `vue`, `@acme/react-cart` gives `@acme/vue`, `@acme/vue-cart` and `@acme/react-vue`. */
function siblingsOf(name: string, label: string): string[] {
  const scope = name.slice(0, name.indexOf('/') + 1);
  const words = name.slice(scope.length).split('-');
  const names = [[label], [label, ...words.slice(1)], [...words.slice(0, -1), label]];
  return names.map((it) => scope + it.join('-'));
}
