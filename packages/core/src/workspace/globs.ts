import picomatch from 'picomatch';

/** git's glob syntax: `*`, `?`, `[]` and `**`. Braces, parentheses and `!` are plain text. */
export function globMatcher(glob: string): (path: string) => boolean {
  if (glob === '**/*') return () => true;
  const options = { dot: true, nobrace: true, noextglob: true, nonegate: true, windows: false, posix: true };
  // Few paths hold the glob's longest piece of plain text, and looking for it is much cheaper than matching.
  const [plain = ''] = /[[\\]/.test(glob) ? [] : glob.split(/[*?/]/).sort((a, b) => b.length - a.length);
  let matches: picomatch.Matcher | undefined;
  return (path) => path.includes(plain) && (matches ??= picomatch(glob.replace(/[()|+{}"]/g, '\\$&'), options))(path);
}

export const isGlob = (text: string): boolean => /[*?[]/.test(text);
