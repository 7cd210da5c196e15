// The flags that choose a report's form, and the step that prints or saves it.
import fs from 'node:fs';
import { dirname } from 'node:path';
import { type Command, Option } from 'commander';
import type { Context } from '#core/context.ts';
import { messageOf, UsageError } from '#core/errors.ts';
import {
  type Format,
  FORMAT_NAMES,
  formatAs,
  type FormatOptions,
  formatWithExtension,
} from '#core/report/formats/index.ts';
import { formatOptionsOf } from '#core/report/options.ts';
import { printable, printableJson } from '#core/report/printable.ts';
import type { Report } from '#core/report/report.ts';
import { errorCodeOf, statOf } from '#core/workspace/disk.ts';
import { extensionOf, isDoc } from '#core/workspace/paths.ts';
import { print, usesColour, warn } from './output.ts';

export interface FormatFlags {
  format?: Format;
  json?: boolean;
  output?: string;
  verbose?: boolean;
}

export function withFormatFlags(command: Command): Command {
  return command
    .addOption(new Option('--format <name>', 'the form of the report (default: text)').choices(FORMAT_NAMES))
    .option('--json', 'the same as --format json')
    .option('--output <file>', 'save the report; without --format, the extension chooses one')
    .option('--verbose', 'leave nothing out of a long terminal report');
}

export function chosenFormat({ format, json, output }: FormatFlags): Format {
  if (json && format && format !== 'json') throw new UsageError(`--json cannot be used with --format ${format}`);
  return format ?? (json ? 'json' : formatWithExtension(extensionOf(output ?? ''))) ?? 'text';
}

/** `--output README.md` is an easy slip where a path to check was meant, and would cost the doc. */
function refuseToReplaceDoc(file: string): void {
  if (!isDoc(file) || !statOf(file)?.isFile()) return;
  const text = fs.readFileSync(file, 'utf8');
  if (text.trim() && !/^Checks: .* Conventions: |^\* This run: /m.test(text)) {
    throw new UsageError(`${file} is not a report, so --output does not replace it`);
  }
}

/** Prints the report. With `--output` it saves it, and prints the terminal report, so that a CI log says why it failed. */
export async function emitReport(
  context: Context,
  report: Report,
  flags: FormatFlags,
  extras: Pick<FormatOptions, 'matrix' | 'paths'> = {},
): Promise<void> {
  const format = chosenFormat(flags);
  const options = { ...formatOptionsOf(context), ...extras, verbose: flags.verbose };
  const file = outputFile(flags);
  if (file !== undefined) saveOutput(file, await formatAs(format, report, { ...options, verbose: true }));
  print(await formatAs(file === undefined ? format : 'text', report, { ...options, colour: usesColour() }));
  if (file !== undefined) warn(printable(`wrote ${file}`));
  if (format === 'github') await addJobSummary(report, options);
}

/** Prints or saves the table of `--matrix`. */
export async function emitMatrix(matrix: readonly Report[], own: Report, flags: FormatFlags): Promise<void> {
  const { formatMatrix } = await import('#core/report/terminal/matrix.ts');
  const rows = matrix.map(({ settings, summary }) => ({ settings, summary }));
  const file = outputFile(flags);
  const text =
    chosenFormat(flags) === 'json'
      ? printableJson({ schemaVersion: 1, settings: own.settings, history: own.history, matrix: rows })
      : formatMatrix(matrix, own, file === undefined && usesColour());
  if (file === undefined) return print(text);
  saveOutput(file, text);
  warn(printable(`wrote ${file}`));
}

const outputFile = ({ output }: FormatFlags): string | undefined => (output === '-' ? undefined : output);

/** A step's summary, which other commands of the step may have begun, is dropped whole when it passes 1 MiB. */
async function addJobSummary(report: Report, options: FormatOptions): Promise<void> {
  const file = process.env.GITHUB_STEP_SUMMARY;
  if (!file) return;
  const maxBytes = 1024 * 1024 - (statOf(file)?.size ?? 0);
  if (maxBytes < 1024) return warn('the job summary is full, so the report is not in it');
  saveOutput(file, `\n${await formatAs('markdown', report, { ...options, maxBytes })}`, 'a');
}

function saveOutput(file: string, text: string, flag: 'w' | 'a' = 'w'): void {
  if (flag === 'w') refuseToReplaceDoc(file);
  try {
    fs.mkdirSync(dirname(file), { recursive: true });
    fs.writeFileSync(file, `${text}\n`, { flag });
  } catch (error) {
    const code = errorCodeOf(error);
    throw new UsageError(`cannot write "${file}": ${code === 'EISDIR' ? 'it is a folder' : messageOf(error)}`);
  }
}
