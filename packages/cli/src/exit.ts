export const EXIT = {
  clean: 0,
  /** Blocking findings, or a refused restore. */
  blocked: 1,
  /** Usage or config. */
  couldNotRun: 2,
  /** A writing command left blocking findings, or work for a person. */
  needsPerson: 3,
} as const;
