import fs from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { type Context, openContext, type OpenOptions, saveCaches } from './context.ts';
import { UsageError } from './errors.ts';
import type { Report } from './report/report.ts';
import { runChecks, type RunOptions } from './run.ts';
import { interruptedRun } from './transaction/interrupted.ts';
import { isOutside, withSlashes } from './workspace/paths.ts';

export interface CheckOptions extends Omit<OpenOptions, 'recording'>, RunOptions {
  /** Files and folders, absolute or relative to `cwd`. The default is the whole workspace. */
  paths?: readonly string[];
  /** Keeps only the findings that the changes since this git ref caused. */
  since?: string;
}

/** Runs the checks, as `nx-stale check` does. Throws `UsageError` when it cannot. */
export async function check(options: CheckOptions = {}): Promise<Report> {
  return checkContext(await openContext(options), options);
}

export async function checkContext(context: Context, options: CheckOptions = {}): Promise<Report> {
  const paths = options.paths?.length ? options.paths.map((path) => existingPath(context, path, options)) : undefined;
  let report = await runChecks(context, { ...options, paths });
  if (options.since !== undefined) {
    const { keepCausedSince } = await import('./since/index.ts');
    report = await keepCausedSince(context, report, options.since, paths);
  }
  saveCaches(context);
  const interrupted = interruptedRun(context.workspace.root);
  return interrupted ? { ...report, hints: [interrupted.hint, ...report.hints] } : report;
}

/** A path that the user gave, as a path from the root. It is tried from `cwd`, then from the root. */
export function workspacePath({ workspace }: Context, given: string, cwd = process.cwd()): string {
  const candidates = [cwd, workspace.root]
    .map(
      (start) => withSlashes(relative(workspace.root, withRealFolder(resolve(start, given)))).normalize('NFC') || '.',
    )
    .filter((path) => !isOutside(path));
  const path = candidates.find((candidate) => workspace.tree.kindOf(candidate)) ?? candidates[0];
  if (path === undefined) throw new UsageError(`${given} is outside the workspace`);
  return path;
}

function withRealFolder(path: string): string {
  return fs.existsSync(dirname(path)) ? join(fs.realpathSync(dirname(path)), basename(path)) : path;
}

function existingPath(context: Context, given: string, { cwd }: CheckOptions): string {
  const path = workspacePath(context, given, cwd);
  const { kind, path: real } = context.workspace.resolve(path);
  if (kind === 'file' || kind === 'directory') return real;
  if (context.workspace.tree.kindOf(path)) return path;
  const isOnDisk = fs.existsSync(join(context.workspace.root, path));
  throw new UsageError(
    isOnDisk ? `${given} is ignored by git or empty, so it is not checked` : `no such file or folder: ${given}`,
  );
}
