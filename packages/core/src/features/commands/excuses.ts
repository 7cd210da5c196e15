// What the text around a command says that makes its absence no fault, or no proven one.
import { ancestorsOf, isOutside, joinPath, nameOf } from '../../base/paths.ts';
import type { Point } from '../../base/text.ts';
import { sentenceAround } from '../../checks/wrong-on-purpose/index.ts';
import type { Context } from '../../context/context.ts';
import { memoized } from '../../workspace/memoized.ts';
import type { Page } from './audience.ts';
import type { Judged } from './judge.ts';
import { isThisRepository } from './whereabouts.ts';

const MAKES =
  /\b(?:creat(?:e|es|ing)|add(?:ing)?|sav(?:e|ing)|writ(?:e|ing)|new|named|called|generates?|touch|mkdir|curl|wget|cp|mv|tee|cat)\b|\s> *\S|\[ -\w /i;
/** The info string of a fence, or a comment that only names the file that the fence shows. */
const TITLES_FENCE = /^\s*(?:```|~~~|(?:\/\/|#) \S+$)/;
const IF_THERE = /\b(?:if|when|where) (?:\S+ ){0,4}(?:exists?|available|present|defined|has one|there is one)\b/i;
const NOT_YET =
  /\bTODO\b|\b(?:add|define|create|set up) (?:\S+ ){0,3}(?:script|target|recipe)s?\b|\b(?:not yet|planned)\b/i;
const OF_OTHERS =
  /\b(?:users|consumers|customers|adopters) (?:\S+ ){0,5}?run\b|\btheir\b|\bthe [\w-]+ repo(?:sitory)?['’]s (?:README|docs)|\b(?:generated|scaffolded|downstream|consuming|consumer|external|third-party|other|another|user['’]s|your own) (?:\w+ )?(?:projects?|apps?|applications?|repo(?:s|sitory|sitories)?)\b/i;

const IN_FOLDER =
  /\b(?:in|inside|from|within|under) (?:the )?`([\w.-]+\/(?:[\w./-]*\/)?|[\w/-]+(?=` (?:folder|directory|submodule)))`/gi;

const REPOSITORY = /\bgit(?:hub|lab)\.com\/[\w.-]+\/([\w.-]*\w)/;

/** The lines that may have the reader make a file or a folder, each with its number. */
const linesThatMake = memoized((_context: Context, { lines }: Page): [number, string][] =>
  lines.flatMap((text, index): [number, string][] =>
    MAKES.test(text) || (TITLES_FENCE.test(text) && !/^\s*[`~]+\w*\s*$/.test(text)) ? [[index + 1, text]] : [],
  ),
);

/** The scripts of a package.json, and the targets of a Makefile, that the doc's own fences show. */
const definedInDoc = memoized((_context: Context, { doc }: Page): Set<string | undefined> => {
  const found = doc.fences.flatMap(({ text }) => [...text.matchAll(/"([^"\n]+)":|^([\w./-]+):/gm)]);
  return new Set(found.map(([, key, target]) => key ?? target));
});

export function excuseFor(context: Context, page: Page, { word, use }: Judged, at: Point): string | undefined {
  const { workspace } = context;
  const { file, lines } = page;
  const own = lines[at.line - 1] ?? '';
  const sentence = sentenceAround(context, file, at.line, at.column);
  if (IF_THERE.test(own) || IF_THERE.test(sentence)) return 'the doc says that it may not be there';
  if (OF_OTHERS.test(sentence)) return 'the doc says that it runs in another project';
  const isOurs = (folder: string): boolean =>
    ancestorsOf(file).some(
      (dir) => !isOutside(joinPath(dir, folder)) && workspace.resolve(joinPath(dir, folder)).kind === 'directory',
    );
  const [, folder] = [...sentence.matchAll(IN_FOLDER)].find(([, it = '']) => !isOurs(it)) ?? [];
  if (folder !== undefined) return `the doc says that it runs in ${folder}, which is not in the tree`;
  const [top = ''] = joinPath(word.value).split('/');
  if (use?.kind === 'file' && !isOurs(top) && isThisRepository(context, top))
    return 'it runs from the folder above a clone';
  const [, linked] = REPOSITORY.exec(sentence) ?? [];
  const isInAbsentFolder = use?.kind === 'file' && joinPath(word.value).includes('/') && !isOurs(top);
  if (isInAbsentFolder && linked !== undefined && !isThisRepository(context, linked))
    return `the doc links to the repository ${linked}, which may have it`;
  if (use?.kind === 'script') {
    const isDefined = NOT_YET.test(sentence) || definedInDoc(context, page).has(word.value);
    return isDefined ? 'the doc defines it' : undefined;
  }
  const name = nameOf(word.value.replace(/\/$/, ''));
  // A line that runs the file may well say that it makes something else.
  const makesIt = (text: string): boolean =>
    text.includes(name) && (MAKES.test(text.slice(0, text.lastIndexOf(name))) || TITLES_FENCE.test(text));
  const others = linesThatMake(context, page).map(([line, text]) =>
    line === at.line ? text.slice(0, at.column - 1) : text,
  );
  return others.some(makesIt) ? 'the doc may have the reader make it' : undefined;
}

/** The sentence gives the command as one that there might be. */
const HEDGE = /\b(?:e\.g\.|for example|for instance|such as|like|typically|usually)[,:]? [^.]*$/i;
/** The sentence describes what something else does. */
const DESCRIPTION = /\b(?:they (?:\w+ ){1,3}|(?:against|from|than|unlike|versus) )`$/i;
const DENIAL = /(?:\bno|\bnot|n['’]t|\bnor|\bneither)\b(?! forget)[^.,;:|]*$/i;

/** Whether the words before a command on its line leave room to doubt that the reader is told to run it. */
export function isHedged({ lines }: Page, { line, column }: Point): boolean {
  const before = (lines[line - 1]?.slice(0, column - 1) ?? '').slice(-300);
  return (
    HEDGE.test(before) ||
    DESCRIPTION.test(before.replace(/(?<=`)[^`]*$/, '')) ||
    DENIAL.test(before.replace(/`[^`]*(?:`|$)/g, ''))
  );
}
