import type { Command } from 'commander';
import type { CheckOptions } from '#core/check.ts';
import { chosenFormat, emitReport, type FormatFlags, withFormatFlags } from '../emit.ts';
import { EXIT } from '../exit.ts';
import { CHECK_FLAGS, withExamples, withFlags } from '../flags.ts';
import { startProgress } from '../progress.ts';

type Flags = CheckOptions & FormatFlags;

const LARGE_TREE = 5000;

export function register(program: Command): void {
  const command = program.command('check', { isDefault: true }).description('run the checks (the default command)');
  withFormatFlags(withFlags(command, CHECK_FLAGS))
    .argument('[path...]', 'check only the files under these paths')
    .option('--since <ref>', 'keep only what the changes since this git ref caused')
    .option('--all', 'list healthy and unverifiable references too')
    .action(run);
  withExamples(command, {
    'nx-stale docs --only links': 'check the links of one folder',
    'nx-stale --since origin/main': 'show only what this branch broke',
    'nx-stale --format github': 'annotate a pull request, and write the job summary',
    'nx-stale --output stale.html': 'save a page to read in a browser',
    'nx-stale --matrix': 'count the findings under each set of conventions',
  });
}

async function run(paths: string[], flags: Flags): Promise<void> {
  // A clash of flags should not cost a whole run.
  chosenFormat(flags);
  const [{ checkContext }, { openContext }, { fails }] = await Promise.all([
    import('#core/check.ts'),
    import('#core/context.ts'),
    import('#core/report/report.ts'),
  ]);
  const context = await openContext(flags);
  const progress = startProgress({ isLarge: context.workspace.tree.paths.length > LARGE_TREE });
  const onProgress = (step: string): void =>
    progress.show(step === 'diagnosis' ? 'Finding repairs' : `Checking ${step}`);
  const report = await checkContext(context, { ...flags, paths, onProgress }).finally(progress.clear);
  await emitReport(context, report, flags);
  process.exitCode = fails(report, context.settings.failOn) ? EXIT.blocked : EXIT.clean;
}
