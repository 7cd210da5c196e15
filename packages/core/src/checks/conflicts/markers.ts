export const OPENER = '<'.repeat(7);

/** The first line of each conflict: an opener, a divider and a closer in that order, each from column one. */
export function conflictLines(lines: readonly string[], isExample: (line: number) => boolean): number[] {
  const found: number[] = [];
  let open: { line: number; isDivided: boolean } | undefined;
  for (const [index, text] of lines.entries()) {
    if (/^<{7}(?:\s|$)/.test(text)) {
      open = { line: index + 1, isDivided: false };
    } else if (open && /^={7}\s*$/.test(text)) {
      open.isDivided = true;
    } else if (open?.isDivided && /^>{7}(?:\s|$)/.test(text)) {
      // A real conflict can cut through a fence and so seem to lie partly in a block. An example lies wholly in one.
      if (!isExample(open.line) || !isExample(index + 1)) found.push(open.line);
      open = undefined;
    }
  }
  return found;
}
