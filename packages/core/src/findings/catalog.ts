// Every code and reason, with its tier. `explain`, SARIF rules, the config's `tiers` and the docs test read this.

/** 1 blocks, 2 advises, 0 informs. */
export type Tier = 0 | 1 | 2;

export interface CodeInfo {
  /** The page in `docs/checks/`. */
  page: string;
  summary: string;
  /** What clears it. */
  remedy: string;
  reasons: Record<string, readonly [Tier, string]>;
}

export const CATALOG = {
  VCS_CONFLICT_MARKER: {
    page: 'conflicts',
    summary: 'A file holds an unresolved merge conflict.',
    remedy: 'Resolve the conflict and remove its markers. This finding cannot be suppressed.',
    reasons: { conflict: [1, 'The three markers of a conflict stand in order, outside any code block.'] },
  },
  BROKEN_REF: {
    page: 'links',
    summary: 'A link or a path in a doc leads nowhere.',
    remedy: 'Run `nx-stale fix`, or point the reference at what it means.',
    reasons: {
      'target-missing': [1, 'No file, folder or page is there. It advises when the link has a #fragment.'],
      'case-only-match': [
        1,
        'The target exists only in another letter case. It advises when the link has a #fragment.',
      ],
      'symlink-dangling': [1, 'A doc or an agent file is a symlink to nothing.'],
      'anchor-missing': [2, 'The target has no such heading or id.'],
      'range-out-of-bounds': [2, 'The target has fewer lines than the link names.'],
      'target-ignored': [2, 'git ignores the target, so other checkouts do not have it.'],
      'route-missing': [2, 'No page has this route, in a site whose rules are not known here.'],
      'inline-path-missing': [2, 'A path in inline code names a file that git once tracked and that is gone.'],
    },
  },
  QUOTE_DRIFT: {
    page: 'quotes',
    summary: 'A quoted code block no longer matches its source.',
    remedy: 'Run `nx-stale fix` for a quote that moved, or `nx-stale fix --quotes` to refresh one from its source.',
    reasons: {
      'source-missing': [1, 'The quoted file does not exist.'],
      'range-out-of-bounds': [1, 'The source has fewer lines than the marker names.'],
      'content-drifted': [1, 'The lines differ from the quote.'],
      'quote-moved': [2, 'The same text now stands on other lines.'],
    },
  },
  RENDER_STALE: {
    page: 'renders',
    summary: "A provider's agent files lag their templates.",
    remedy: 'Run `nx-stale render` to regenerate them.',
    reasons: {
      'template-changed': [
        1,
        'A template or one of its values differs from what was rendered, or it was never rendered.',
      ],
      'template-missing': [1, 'A template that was rendered, or that the config names, is gone.'],
      'fence-stale': [2, "The recorded hashes are current, but a fenced section is not the template's."],
    },
  },
  RENDER_UNVERIFIABLE: {
    page: 'renders',
    summary: 'A render cannot be compared with its templates.',
    remedy: 'Name the templates folder with `--templates` or `templates` in the config, or regenerate the render.',
    reasons: {
      'no-template-hashes': [0, 'The build log records no template hashes.'],
      interop: [0, 'The render was projected from another render, not from templates.'],
      'templates-unavailable': [0, 'No one folder in the workspace holds the recorded templates.'],
    },
  },
  INTEGRITY: {
    page: 'renders',
    summary: 'A generated file is not what its generator wrote.',
    remedy: 'Restore the file from git, or regenerate it with `nx-stale render`.',
    reasons: {
      missing: [1, 'The build log lists the file, and it is absent.'],
      truncated: [1, 'The file is empty.'],
      'fence-broken': [1, 'Its fence markers do not pair up.'],
      modified: [2, 'It was edited after it was generated. In a render of nx-stale only generated text counts.'],
    },
  },
  SOURCE_DRIFT: {
    page: 'renders',
    summary: "A bridge lags the provider's files that it was made from.",
    remedy: 'Merge the bridge again with `nx-stale render`.',
    reasons: { 'bridge-source-changed': [1, 'A source file was changed, added or removed.'] },
  },
  SKILL_VERSION_DRIFT: {
    page: 'skills',
    summary: 'A skill describes an older version of its library.',
    remedy: 'Review the skill and run `nx-stale skills sync`; at a release, add `--versions-only`.',
    reasons: {
      major: [1, 'The library is a major version ahead.'],
      minor: [2, 'The library is a minor version ahead.'],
      patch: [2, 'The library is a patch or a prerelease ahead.'],
    },
  },
  SKILL_SOURCE_DRIFT: {
    page: 'skills',
    summary: "A skill's sources are not what it was written from.",
    remedy: 'Run `nx-stale skills update`, or review the skill and run `nx-stale skills sync`.',
    reasons: {
      'source-missing': [1, 'A listed source matches no file.'],
      'source-changed': [2, 'A source differs from its recorded hash.'],
      'source-unrecorded': [2, 'The skill has a record, but not for this source.'],
    },
  },
  SKILL_INVALID: {
    page: 'skills',
    summary: 'A skill breaks the rules of its format.',
    remedy: 'Correct the skill, or the artifact that describes it.',
    reasons: {
      frontmatter: [2, 'Its front matter is absent, invalid or incomplete.'],
      'requires-unresolved': [2, 'It requires a skill that does not exist.'],
      'too-long': [2, 'It has more than 500 lines.'],
      'artifact-drift': [2, 'It disagrees with its entry in `_artifacts`.'],
    },
  },
  STALE_VS_CODE: {
    page: 'history',
    summary: 'A doc is older than the code that it describes.',
    remedy: 'Read the named commits, then update the doc. `nx-stale fix` repairs a link to lines that moved.',
    reasons: {
      'code-changed': [2, "The code changed in substance after the doc's last commit."],
      'lines-moved': [2, 'The lines that the link meant now stand elsewhere.'],
    },
  },
  ORPHAN_NOTE: {
    page: 'notes',
    summary: 'An old note that nothing living refers to.',
    remedy: 'Link to the note, or quarantine it with `nx-stale notes sweep`.',
    reasons: { orphan: [2, 'No file refers to it.'], island: [2, 'Only other dead notes refer to it.'] },
  },
  UNREADABLE: {
    page: '../limits',
    summary: 'A file could not be checked. The run went on without it.',
    remedy: 'Repair the file, or list it in `.nx-stale-ignore`.',
    reasons: {
      malformed: [2, 'It is not in the format that its name promises.'],
      'too-large': [2, 'It is past a limit.'],
    },
  },
  PROVENANCE_ABSENT: {
    page: 'renders',
    summary: 'The workspace has no build log and no bridge, so no generated file was checked.',
    remedy: 'None is needed, unless agent files here are generated.',
    reasons: { none: [0, 'No build log or bridge manifest was found.'] },
  },
  BRIDGE_SOURCE_UNAVAILABLE: {
    page: 'renders',
    summary: "A bridge's source is not in this workspace, so its drift is unknown.",
    remedy: 'Check the bridge in the workspace that holds its source.',
    reasons: { none: [0, "The manifest's source folder has no source files here."] },
  },
} as const satisfies Record<string, CodeInfo>;

export type Code = keyof typeof CATALOG;

export type Reason<C extends Code = Code> = C extends Code ? keyof (typeof CATALOG)[C]['reasons'] : never;

export const infoOf = (code: Code): CodeInfo => CATALOG[code];

export const CODES = Object.keys(CATALOG) as Code[];
