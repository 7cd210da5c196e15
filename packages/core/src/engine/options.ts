import {
  CONVENTIONS,
  type Conventions,
  FAIL_ON,
  type FailOn,
  type ParserChoice,
  PARSERS,
  type Settings,
} from '../config/settings.ts';
import type { Config } from './config-schema.ts';
import type { CheckId } from './registry.ts';

/** What a caller can set for one run. It wins over the config. */
export interface Options extends Partial<Conventions> {
  /** Where relative paths in these options start. The default is the working directory. */
  cwd?: string;
  /** The default is the nearest `nx.json` in this repository, else its top, else `cwd`. */
  root?: string;
  only?: readonly CheckId[];
  /** False leaves history unread. */
  git?: boolean;
  /** False neither reads nor writes the cache. */
  cache?: boolean;
  /** False reports the findings that the baseline accepts. */
  baseline?: boolean;
  failOn?: FailOn;
  /** The templates folder: absolute, or relative to the root. */
  templates?: string;
  /** The age in days up to which a note is active. */
  days?: number;
  /** Asks the npm registry for the versions of libraries. */
  published?: boolean;
  /** Also checks links to the web. */
  web?: boolean;
  parser?: ParserChoice['parser'];
}

const DEFAULT_SKIP = [
  '/examples/',
  '/workSummaries/',
  '/tmp/',
  'fixture/',
  'fixtures/',
  '__fixtures__/',
  'test-fixtures/',
  '__snapshots__/',
  'testdata/',
  'test-data/',
  '**/test/data/',
  '**/tests/data/',
  '.agentteams-backups/',
  '.mdsweep/',
];

export function settingsOf(config: Config, options: Options): Settings {
  return {
    ...config,
    case: options.case ?? config.case ?? CONVENTIONS.case[0],
    anchors: options.anchors ?? config.anchors ?? CONVENTIONS.anchors[0],
    quote: options.quote ?? config.quote ?? CONVENTIONS.quote[0],
    parser: options.parser ?? config.parser ?? PARSERS[0],
    remarkPlugins: config.remarkPlugins ?? [],
    only: options.only ? [...options.only] : config.only,
    failOn: options.failOn ?? config.failOn ?? FAIL_ON[0],
    skip: config.skip ?? DEFAULT_SKIP,
    templates: options.templates ?? config.templates,
    days: options.days ?? config.days,
    git: options.git ?? true,
    cache: options.cache ?? true,
    baseline: options.baseline ?? true,
    published: options.published ?? false,
    web: options.web === true,
  };
}
