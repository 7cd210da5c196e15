// Inside an open cause: what clears it, and each place where it shows.
import type { Excerpt } from '#core/report/excerpt.ts';
import type { PageFinding } from '#core/report/page/data.ts';
import { h } from '../dom.ts';
import { badge, paged, path, prose, toneOf } from '../parts.ts';

const FIRST = 3;

export function causeDetails(findings: readonly PageFinding[], lead: PageFinding): HTMLElement {
  const distinct = (name: 'note' | 'command'): string[] => [
    ...new Set(findings.flatMap((finding) => finding[name] ?? [])),
  ];
  const [commands, places] = [h('div'), h('ul', { class: 'places' })];
  return h(
    'div',
    { class: 'details' },
    commands,
    paged(commands, distinct('command'), FIRST, commandLine),
    distinct('note')
      .slice(0, FIRST)
      .map((note) => h('p', {}, prose(note))),
    places,
    paged(places, findings, FIRST, (finding) => place(finding, lead)),
  );
}

function commandLine(command: string): HTMLElement {
  const text = h('code', {}, command);
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(command);
      button.textContent = 'Copied';
    } catch {
      // A page on plain HTTP has no clipboard, so the reader copies the selection.
      getSelection()?.selectAllChildren(text);
    }
  };
  const button = h('button', { type: 'button', click: () => void copy() }, 'Copy');
  return h('div', { class: 'command' }, text, button);
}

function place(finding: PageFinding, lead: PageFinding): HTMLElement {
  const { place: where, project, tier, evidence, excerpt, ref, replacement, diff } = finding;
  return h(
    'li',
    { class: toneOf(tier) },
    h(
      'p',
      { class: 'where' },
      h('code', {}, path(where)),
      h('small', {}, project),
      tier !== lead.tier && badge(toneOf(tier)),
    ),
    evidence !== lead.evidence && h('p', {}, evidence),
    excerpt ? frame(excerpt) : ref !== undefined && h('p', {}, h('code', {}, path(ref))),
    replacement !== undefined &&
      h(
        'p',
        { class: 'replacement' },
        finding.isSafe ? 'Safe repair ' : 'Suggestion ',
        h('code', {}, path(replacement)),
      ),
    diff !== undefined && diffBlock(diff),
  );
}

const frame = ({ line, before, marked, after }: Excerpt): HTMLElement =>
  h('pre', { class: 'frame' }, h('span', {}, line), h('code', {}, before, h('mark', {}, marked), after));

function diffBlock(diff: string): HTMLElement {
  const tagOf = (line: string): 'ins' | 'del' | 'span' => (line[0] === '+' ? 'ins' : line[0] === '-' ? 'del' : 'span');
  const lines = diff.trimEnd().split(/\r?\n/);
  return h(
    'pre',
    { class: 'diff' },
    lines.map((line) => h(tagOf(line), {}, line)),
  );
}
