// Whole docs that do not describe the code as it is today.
import { nameOf } from '../../base/paths.ts';
import type { Doc } from '../../markdown/doc.ts';

const DATED = /(?<!\d)(?:19|20)\d\d-(?:0[1-9]|1[0-2])-[0-3]\d(?!\d)/;
const ARCHIVE = /^(?:\.changeset|_?archived?|_posts|adrs?|blog|decisions|postmortems?)$/i;

/** `apps/blog` is a project, and its README is as alive as any. */
const isGuide = (doc: string): boolean => /^(?:readme|agents|claude|skill|contributing)\./i.test(nameOf(doc));

const foldersOf = (doc: string): string[] => doc.split('/').slice(0, -1);

/** A post, a decision or a dated report tells how things stood, and nobody will bring it up to date. */
export function isRecordOfThePast(doc: string): boolean {
  return DATED.test(doc) || (!isGuide(doc) && foldersOf(doc).some((folder) => ARCHIVE.test(folder)));
}

const PAST = 'the doc is a record of the past';
const OLD_VERSION = 'the doc is of another version';
const MIGRATION = 'the doc is a migration guide';
const PLAN = 'the doc is a plan or a proposal';

const NEWS = /^(?:\d+-)?(?:blogs?|posts|news|announcements|releases?|release-notes|changelogs?|changes)$/i;
const NEWS_NAME = /(?:^|[-_.])(?:change-?log|release-notes|whats-new|announcing|breaking-changes|deprecations)\b/i;
const VERSION =
  /^(?:versioned_docs|version-\d.*|(?:docs?[-_])?v\d+(?:\.[\dx]+)*|\d+\.[\dx]+(?:\.[\dx]+)?|_?(?:legacy|old|deprecated)|(?:previous|past|older|old|earlier|legacy|archived)[-_ ]?(?:versions?|releases?|docs))$/i;
// The plural is left out of file names, since `migrations.md` is mostly about a database.
const MOVING = /(?:^|[-_./])(?:migrat(?:e|ing|ion)|upgrad(?:e|ing)|codemods?)(?:$|[-_./])|\bv?\d+-to-v?\d+\b/i;
const PLANS =
  /^[._]?(?:plans?|planning|proposals?|rfcs?|specs?|openspec|prds?|design-docs|designs|roadmap|ideas|drafts?|todos?)$/i;
const PLAN_NAME = /(?:^|[-_.])(?:plan|proposal|rfc|prd|roadmap|todo)(?:[-_.]|$)/i;

export function reasonInPath(file: string): string | undefined {
  const folders = foldersOf(file);
  const name = nameOf(file);
  if (isRecordOfThePast(file) || NEWS_NAME.test(name)) return PAST;
  // `packages/archive` may be alive, but an archive at the top holds what has been retired, with its READMEs.
  if (/^_?archived?\/.+\//i.test(file)) return PAST;
  // Agents follow their instructions in `apps/v4` and `packages/upgrade` as anywhere else.
  if (/^(?:AGENTS|CLAUDE|GEMINI|CONTRIBUTING)\.md$/.test(name) && !folders.includes('versioned_docs')) return undefined;
  if (/^(?:old|legacy)\./i.test(name) || folders.some((folder) => VERSION.test(folder))) return OLD_VERSION;
  if (MOVING.test(file) || folders.some((folder) => /^(?:migrations|upgrades)$/i.test(folder))) return MIGRATION;
  if (isGuide(file)) return undefined;
  if (/(?:^|\/)docs\/(?:[^/]+\/)*[^/]+[-_](?:legacy|deprecated)\//i.test(file)) return OLD_VERSION;
  if (folders.some((folder) => NEWS.test(folder))) return PAST;
  return PLAN_NAME.test(name) || folders.some((folder) => PLANS.test(folder)) ? PLAN : undefined;
}

const TITLES: [RegExp, string][] = [
  [
    /\b(?:migrat(?:e|ing|ion)|upgrad(?:e|ing))\b.*\b(?:guide|from|to|v?\d+)\b|\bv?\d\S* (?:migration|upgrade)\b/i,
    MIGRATION,
  ],
  [/^(?:announcing|what['’]s new|release notes|change ?log|breaking changes|post-?mortem|ADR\b)/i, PAST],
  [/^(?:RFC|proposal|plan|design doc(?:ument)?)\s*[:\d#–—-]|\b(?:implementation plan|proposal)$/i, PLAN],
  [/[([](?:deprecated|legacy|archived|obsolete|removed)[)\]]|^(?:deprecated|legacy|archived|obsolete)\b/i, OLD_VERSION],
];

export function reasonInTitle({ frontMatter = '', headings: [first] }: Doc): string | undefined {
  if (/^status:\s*["']?(?:proposed|superseded|rejected|archived|obsolete)\b/im.test(frontMatter)) return PLAN;
  const title = /^title:\s*["']?(.*?)["']?$/m.exec(frontMatter)?.[1] ?? (first?.depth === 1 ? first.text : '');
  return TITLES.find(([pattern]) => pattern.test(title.slice(0, 200)))?.[1];
}

const BANNER =
  /\b(?:these|this) (?:\S+ ){0,3}(?:docs|documentation|page|guide|document) (?:is|are) (?:no longer (?:maintained|updated)|outdated|out of date|archived|for (?:an? |the )?(?:old|older|previous|legacy)\b)|\b(?:page|guide|document) (?:is|are) (?:kept|retained|preserved) (?:\w+ )?for historical\b|\b(?:below|page|guide|document) (?:is only (?:relevant|valid)|only applies|applies only) (?:for|to) (?:old|older|previous|legacy) versions\b/i;

/** A notice at the top of a doc says that nobody keeps it up to date. */
export const reasonInBanner = (start: string): string | undefined =>
  BANNER.test(start.slice(0, 900)) ? OLD_VERSION : undefined;
