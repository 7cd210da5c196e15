import { getSystemErrorMap } from 'node:util';
import { messageOf, Unreadable, UsageError } from '../errors.ts';
import type { Run } from './run.ts';

/** One line, without the absolute paths that the system puts in its own. */
export function causeOf(error: unknown): string {
  if (error instanceof Unreadable) return `${error.file}: ${error.message}`;
  const { errno, code } = (error ?? {}) as NodeJS.ErrnoException;
  const description = errno === undefined ? undefined : getSystemErrorMap().get(errno)?.[1];
  return description ? `cannot write: ${description} (${code})` : messageOf(error);
}

/** Rolls the run back, and returns the error to throw for it. */
export function abandon(run: Run | undefined, error: unknown): unknown {
  try {
    run?.rollBack();
  } catch (second) {
    const advice = `Once that is put right, \`nx-stale restore\` brings back the old files (backup ${run?.backup.id}).`;
    return new UsageError(`${causeOf(error)}. The rollback failed too: ${causeOf(second)}. ${advice}`, {
      cause: error,
    });
  }
  const isSystem = (error as NodeJS.ErrnoException | undefined)?.errno !== undefined;
  return isSystem ? new UsageError(`${causeOf(error)}; no file was changed`, { cause: error }) : error;
}
