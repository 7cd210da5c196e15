import type { Command } from 'commander';
import { withExamples, withFlags } from '../flags.ts';
import type { RenderFlags } from '../regenerate.ts';

export function register(program: Command): void {
  const command = program
    .command('render')
    .description('regenerate the stale agent files, and merge drifted bridges again')
    .argument('[project]', "a project's name, or a folder");
  withFlags(command, ['root', 'templates', 'yes'])
    .option('--force', 'also overwrite hand edits, and files that nx-stale did not write')
    .action(async (project: string | undefined, flags: RenderFlags) => {
      const { regenerate } = await import('../regenerate.ts');
      process.exitCode = await regenerate({ ...flags, project });
    });
  withExamples(command, {
    'nx-stale render': 'preview what would change',
    'nx-stale render shop --yes': "regenerate every provider's files of one project",
  });
}
