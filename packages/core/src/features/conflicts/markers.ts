// Finds the markers of merge conflicts, as git writes them and as a Markdown formatter leaves them.

export const OPENER = '<'.repeat(7);
const DIVIDER = '='.repeat(7);

/** A file with a conflict, or with a part of one, holds one of these lines. */
export const SIGNS = [OPENER, `${'|'.repeat(7)} `, `${'>'.repeat(7)} `, '> '.repeat(7)].join('\n');

type Kind = 'opener' | 'base' | 'divider' | 'closer';

export interface Marker {
  kind: Kind;
  line: number;
  /** The marker and its label, as they are written. */
  text: string;
  column: number;
  /** Whether a formatter has changed it. */
  isReformatted: boolean;
  /** Whether it stands in the middle of a line, where only the rest of its conflict shows it to be a marker. */
  isInline?: true;
}

const KINDS: Record<string, Kind> = { '<': 'opener', '|': 'base', '=': 'divider', '>': 'closer' };

const AS_WRITTEN = /^(?:([<|>])\1{6}(?:\s.*)?|={7}\s*)$/s;

// A formatter indents a marker into a list item or a quote, escapes it, or makes a heading or a table's cell of it.
// The closer it takes for seven quotes inside each other.
const REFORMATTED = /^([ \t>]{0,40}?(?:#{1,2} |\| )?)(\\?<{7} \S.*|\\?\|{7} \S.*|\\?={7}(?=[\s|]*$)|(?:> ){7}[^\s>].*)/;

// What git puts after a marker: a ref or a commit, perhaps with a subject or a path, or one of its own phrases.
const LABEL =
  /^(?:\\?[<|>]{7}|(?:> ){6}>) (?:(?:parent of )?[\w.][^\s]*(?: \(.*\)|\.{3} .*)?|Updated upstream|Stashed changes|Stash base|merged common ancestors|constructed merge base|empty tree|Temporary merge branch \d+)$/;

/** Coding agents write their edits between markers like git's, with these labels. */
const EDIT_BLOCK = /(?:[<>]{7}|(?:> ){6}>) (?:SEARCH|REPLACE|ORIGINAL|UPDATED)(?![\w./-])/;

function markerIn(text: string, line: number, isMarkdown: boolean): Marker | undefined {
  const isAsWritten = AS_WRITTEN.test(text);
  const [, before = '', rest] = isAsWritten ? ['', '', text] : (isMarkdown && REFORMATTED.exec(text)) || [];
  const kind = KINDS[rest?.replace(/^\\/, '')[0] ?? ''];
  if (!kind || rest === undefined || EDIT_BLOCK.test(rest)) return undefined;
  const written = (before.endsWith('| ') ? (rest.split(' |')[0] ?? rest) : rest).trimEnd();
  return { kind, line, text: written, column: before.length + 1, isReformatted: !isAsWritten };
}

/** A formatter that wraps prose joins the opener to the line before it. One in backticks is only spoken of. */
function inlineOpenerIn(text: string, line: number): Marker | undefined {
  if (!text.includes(OPENER) || EDIT_BLOCK.test(text)) return undefined;
  const match = /(?<= )<{7}(?: \S+|$)/.exec(text.replace(/`[^`]*`/g, (code) => '`'.repeat(code.length)));
  return match
    ? { kind: 'opener', line, text: match[0], column: match.index + 1, isReformatted: true, isInline: true }
    : undefined;
}

export interface Markers {
  /** Each from its opener to its closer. */
  conflicts: [opener: Marker, closer: Marker][];
  /** The markers that belong to no whole conflict. A divider alone is none, since it also underlines a heading. */
  leftovers: Marker[];
}

/** `isExample` tells the lines that a doc shows as code. */
export function markersIn(
  lines: readonly string[],
  isMarkdown: boolean,
  isExample: (line: number) => boolean = () => false,
): Markers {
  const conflicts: Markers['conflicts'] = [];
  const loose: Marker[] = [];
  let open: Marker[] = [];
  let lastDivider = 0;
  for (const [index, text] of lines.entries()) {
    const mayOpenInline = isMarkdown && (open[0]?.isInline ?? open.length === 0);
    const marker =
      markerIn(text, index + 1, isMarkdown) ?? (mayOpenInline ? inlineOpenerIn(text, index + 1) : undefined);
    if (text.includes(DIVIDER)) lastDivider = index + 1;
    // No formatter touches code, so there such a line is not git's work.
    if (!marker || (marker.isReformatted && isExample(marker.line))) continue;
    const [opener] = open;
    if (marker.kind === 'opener') {
      for (const earlier of open) loose.push(earlier);
      open = [marker];
    } else if (opener && marker.kind === 'closer' && isWhole(open, marker, lastDivider >= opener.line)) {
      // A real conflict can cut through fences, so that some of its markers seem to be code. In an example all are.
      if (![...open, marker].every(({ line }) => isExample(line))) conflicts.push([opener, marker]);
      open = [];
    } else {
      (opener ? open : loose).push(marker);
    }
  }
  const leftovers = [...loose, ...open].filter(
    ({ text, line, isInline }) => !isInline && LABEL.test(text) && !isExample(line),
  );
  return { conflicts, leftovers };
}

/**
 * A formatter can swallow the divider, as the underline of a heading, or join the next line to the closer's label. It
 * has rewritten the closer then, and one of the two must be left.
 */
function isWhole(open: readonly Marker[], closer: Marker, hasDivider: boolean): boolean {
  if (closer.isReformatted) return hasDivider || LABEL.test(closer.text);
  return (
    open[0]?.isReformatted === false && open.some(({ kind, isReformatted }) => kind === 'divider' && !isReformatted)
  );
}
