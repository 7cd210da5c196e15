import type { Command } from 'commander';
import type { CheckOptions } from '#core/check.ts';
import { EXIT } from '../exit.ts';
import { CHECK_FLAGS, withExamples, withFlags } from '../flags.ts';
import { print, printJson } from '../output.ts';

interface Flags extends CheckOptions {
  json?: boolean;
}

export function register(program: Command): void {
  const command = program.command('check', { isDefault: true }).description('run the checks (the default command)');
  withFlags(command, [...CHECK_FLAGS, 'json'])
    .argument('[path...]', 'check only the files under these paths')
    .option('--since <ref>', 'keep only what the changes since this git ref caused')
    .option('--all', 'list healthy and unverifiable references too')
    .action(run);
  withExamples(command, { 'nx-stale docs --only links': 'check the links of one folder' });
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const [{ checkContext }, { openContext }, { fails }, { formatText }] = await Promise.all([
    import('#core/check.ts'),
    import('#core/context.ts'),
    import('#core/report/report.ts'),
    import('#core/report/formats/text.ts'),
  ]);
  const context = await openContext(flags);
  const report = await checkContext(context, { ...flags, paths });
  if (flags.json) printJson(report);
  else print(formatText(report));
  process.exitCode = fails(report, context.settings.failOn) ? EXIT.blocked : EXIT.clean;
}
