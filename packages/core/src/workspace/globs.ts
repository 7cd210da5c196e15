import picomatch from 'picomatch';

/** git's glob syntax: `*`, `?`, `[]` and `**`. Braces, parentheses and `!` are plain text. */
export function globMatcher(glob: string): (path: string) => boolean {
  const options = { dot: true, nobrace: true, noextglob: true, nonegate: true, windows: false, posix: true };
  const matches = picomatch(glob.replace(/[()|+{}"]/g, '\\$&'), options);
  return (path) => matches(path);
}

export const isGlob = (text: string): boolean => /[*?[]/.test(text);
