/** Rewrites the flags of other tools' scripts as our commands. */
export function expandAliases(args: readonly string[]): string[] {
  return args.map((arg) => (arg === '--apply' ? '--yes' : arg));
}
