// The settings of the notes check: ours, over those of `.mdsweep.json`.
import { isRecord, stringsIn } from '../../collections.ts';
import type { Context } from '../../context.ts';
import { Unreadable } from '../../errors.ts';
import { readJsonObject } from '../../workspace/json.ts';
import { withSlashes } from '../../workspace/paths.ts';

const MDSWEEP_CONFIG = '.mdsweep.json';
const DEFAULT_DAYS = 14;

// In mdsweep's order, since the first match names the signal.
const NAME_PATTERNS = `SUMMARY* PLAN* *_PLAN.md NOTES* FINDINGS* ANALYSIS* *_REPORT.md REPORT_* HANDOFF* SCRATCH*
  *.scratch.md TODO_* DRAFT* draft-* REVIEW-* *_REVIEW.md *_V2.md *_V3.md FINAL_* IMPLEMENTATION* VERIFICATION* DEBUG_*
  FIX_* CHANGES_* IDEAS* BRAINSTORM* PROGRESS* STATUS* CHECKLIST*`.split(/\s+/);

export interface Rules {
  days: number;
  /** The first pattern that a file name matches. */
  patternOf(name: string): string | undefined;
  excludes(path: string): boolean;
}

/** Throws `Unreadable`: to pass over a damaged list of exclusions would put those files up for a sweep. */
export function rulesOf(context: Context): Rules {
  const theirs = readMdsweepConfig(context);
  const { days, notes: ours } = context.settings;
  const removed = new Set([...theirs.remove, ...(ours?.patterns?.remove ?? [])].map((glob) => glob.toLowerCase()));
  const patterns = [...NAME_PATTERNS, ...theirs.add, ...(ours?.patterns?.add ?? [])]
    .filter((glob) => !removed.has(glob.toLowerCase()))
    .map((glob) => ({ glob, expression: expressionOf(glob) }));
  // A folder stands for the files below it.
  const excluded = [...theirs.exclude, ...(ours?.exclude ?? [])]
    .map((glob) => withSlashes(glob).replace(/^\.?\/|\/$/g, ''))
    .flatMap((glob) => [expressionOf(glob), expressionOf(`${glob}/**`)]);
  return {
    days: days ?? theirs.days ?? DEFAULT_DAYS,
    patternOf: (name) => patterns.find(({ expression }) => expression.test(name))?.glob,
    excludes: (path) => excluded.some((expression) => expression.test(path)),
  };
}

export const escapeRegExp = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');

/** mdsweep's globs: `*`, `?`, and `**` anywhere, in any letter case. */
function expressionOf(glob: string): RegExp {
  const source = glob.normalize('NFC').replace(/(?:\*{2,}\/)+|\*+|[^*]/g, (token) => {
    if (token.startsWith('**')) return token.endsWith('/') ? '(?:.*/)?' : '.*';
    return token === '*' ? '[^/]*' : token === '?' ? '[^/]' : escapeRegExp(token);
  });
  return new RegExp(`^${source}$`, 'is');
}

function readMdsweepConfig({ workspace }: Context): { days?: number } & Record<'add' | 'remove' | 'exclude', string[]> {
  const config = readJsonObject(workspace, MDSWEEP_CONFIG) ?? {};
  const fault = (text: string): Unreadable => new Unreadable(MDSWEEP_CONFIG, 'malformed', text);
  const list = (key: string, value: unknown): string[] => {
    const strings = stringsIn(value);
    if (value === undefined || value === null || (Array.isArray(value) && strings.length === value.length))
      return strings;
    throw fault(`"${key}" must be a list of globs`);
  };
  const [days, patterns] = [config.days ?? undefined, config.patterns ?? {}];
  if (days !== undefined && (typeof days !== 'number' || days < 0)) throw fault('"days" must be a number, 0 or more');
  if (!isRecord(patterns)) throw fault('"patterns" must be an object with "add" or "remove"');
  return {
    days,
    add: list('patterns.add', patterns.add),
    remove: list('patterns.remove', patterns.remove),
    exclude: list('exclude', config.exclude),
  };
}
