// Every reference to a file other than a doc's plain links. The check, `refs` and `fix` all take them from here.
import { groupBy } from '../../../base/collections.ts';
import { isDoc, nameOf } from '../../../base/paths.ts';
import { docsAmong } from '../../../checks/docs.ts';
import type { Finding } from '../../../checks/finding.ts';
import { AGENT_FILES } from '../../../checks/subjects.ts';
import type { Context } from '../../../context/context.ts';
import { isJsonNavigation } from '../../../sites/navigation/json.ts';
import { isFound } from '../../../sites/site.ts';
import { memoized } from '../../../workspace/memoized.ts';
import { agentImports } from './agent-imports.ts';
import { claudeVariables, copilotFiles, cursorLinks } from './agent-links.ts';
import { frontMatter } from './front-matter.ts';
import { ruleGlobs } from './globs.ts';
import { includes } from './includes.ts';
import { inlinePaths } from './inline-paths.ts';
import { navigation } from './navigation.ts';
import { type FileReference, type Finder, placed } from './reference.ts';
import { ownAddresses } from './urls.ts';

const IN_DOCS: readonly Finder[] = [
  agentImports,
  cursorLinks,
  copilotFiles,
  claudeVariables,
  ruleGlobs,
  inlinePaths,
  ownAddresses,
  includes,
  frontMatter,
];

/** Markdown under another name. */
export const isPlainTextDoc = (file: string): boolean =>
  AGENT_FILES.includes(nameOf(file)) || nameOf(file) === 'llms.txt';

/** `NAVIGATION` in the feature's declaration must cover each of these. */
const NAVIGATION_FILE =
  /(?:^|\/)(?:(?:\.vitepress\/(?!cache\/|dist\/|theme\/).*|sidebars\/.*|[^/]*[sS]idebar[^/]*|nav[^/]*|config|(?:docusaurus|astro)\.config)\.(?:[cm]?[jt]s|json)|mkdocs\.ya?ml)$/;

/** The site of a test may lead nowhere on purpose, and has no readers. */
const IN_TESTS = /(?:^|(?<!packages|apps|libs)\/)(?:__tests__|tests?|e2e)\//;

const mayHoldNavigation = (file: string): boolean =>
  (NAVIGATION_FILE.test(file) || isJsonNavigation(file)) && !IN_TESTS.test(file);

/** The files whose references are checked. */
export const referringFilesAmong = (context: Context, files: readonly string[]): string[] => [
  ...docsAmong(context, files),
  ...files.filter(
    (file) => (isPlainTextDoc(file) || mayHoldNavigation(file)) && context.workspace.tree.kindOf(file) === 'file',
  ),
];

/** In the order of the text. Throws `Unreadable`. */
export const fileReferencesIn = memoized((context: Context, file: string): FileReference[] => {
  const finders = isDoc(file) || isPlainTextDoc(file) ? IN_DOCS : mayHoldNavigation(file) ? [navigation] : [];
  const found = finders.flatMap((finder) => finder(context, file));
  return placed(
    context,
    file,
    found.sort((a, b) => a.start - b.start),
  );
});

const byPlace = memoized((context: Context, file: string) =>
  groupBy(fileReferencesIn(context, file), ({ line, column, ref }) => `${line}:${column}:${ref}`),
);

export const fileReferenceAt = (
  context: Context,
  { file, line, column, ref }: Pick<Finding, 'file' | 'line' | 'column' | 'ref'>,
): FileReference | undefined => byPlace(context, file).get(`${line}:${column}:${ref}`)?.[0];

/** The file or folder that a reference leads to, or that it would with another path. */
export function targetOfReference(
  context: Context,
  file: string,
  { notation, path }: Pick<FileReference, 'notation' | 'path'>,
): string | undefined {
  const landing = notation.follow(context, file, path);
  return isFound(landing) ? landing.target : undefined;
}
