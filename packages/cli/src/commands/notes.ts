import { type Command, Option } from 'commander';
import { type Flag, withExamples, withFlags } from '../flags.ts';

const GRADING: readonly Flag[] = ['root', 'days', 'git', 'cache', 'json'];

const withIgnored = (command: Command): Command => command.option('--ignored', 'include the notes that git ignores');

/** A flag may stand before the subcommand too. There, only one that was given counts. */
function flagsOf<T>(command: Command): T {
  const given = Object.entries(command.opts()).filter(([name]) => command.getOptionValueSource(name) === 'cli');
  return { ...command.parent?.opts(), ...Object.fromEntries(given) } as T;
}

export function register(program: Command): void {
  const notes = program.command('notes').description('grade the notes that agents left behind; sweep the dead ones');
  withIgnored(withFlags(notes, GRADING))
    .argument('[dir...]', 'repositories, or folders in one (default: this workspace)')
    .action(async (dirs: string[]) => (await import('./notes-list.ts')).run(dirs, notes.opts()));

  const sweep = notes.command('sweep').alias('quarantine').description('move the orphans into quarantine');
  withIgnored(withFlags(sweep, [...GRADING, 'yes']))
    .argument('[dir...]', 'sweep only these folders of the workspace')
    .option('--islands', 'move whole islands too')
    .action(async (dirs: string[]) => (await import('./notes-sweep.ts')).run(dirs, flagsOf(sweep)));

  const undo = notes.command('undo').description('bring swept notes back; it never overwrites');
  withFlags(undo, ['root', 'json'])
    .argument('[id]', "a sweep of ours or of mdsweep's (default: the last one)")
    .option('--list', 'show the sweeps, and change nothing')
    // Habit adds it, and an undo acts at once either way.
    .addOption(new Option('-y, --yes').hideHelp())
    .action(async (id?: string) => (await import('./notes-undo.ts')).run(id, flagsOf(undo)));

  withExamples(notes, {
    'nx-stale notes --days 30': 'grade the notes; a month keeps one active',
    'nx-stale notes ~/src/*': 'grade several repositories, with totals',
    'nx-stale notes sweep --yes': 'quarantine the orphans',
    'nx-stale notes undo': 'bring them back',
  });
}
