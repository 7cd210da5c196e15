import picomatch from 'picomatch';

/** Few paths hold a glob's longest piece of plain text, and looking for it is much cheaper than matching. */
export const plainPieceOf = (glob: string): string =>
  /[[\\]/.test(glob) ? '' : (glob.split(/[*?/]/).sort((a, b) => b.length - a.length)[0] ?? '');

/** git's glob syntax: `*`, `?`, `[]` and `**`. Braces, parentheses and `!` are plain text. */
export function globMatcher(glob: string): (path: string) => boolean {
  if (glob === '**/*') return () => true;
  const options = { dot: true, nobrace: true, noextglob: true, nonegate: true, windows: false, posix: true };
  const plain = plainPieceOf(glob);
  let matches: picomatch.Matcher | undefined;
  return (path) => path.includes(plain) && (matches ??= picomatch(glob.replace(/[()|+{}"]/g, '\\$&'), options))(path);
}

export const isGlob = (text: string): boolean => /[*?[]/.test(text);
