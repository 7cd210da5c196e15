import * as v from 'valibot';
import { manifestPath } from './layout.ts';
import { digest, readStoredJson, versionOne } from './stored.ts';

const mode = v.optional(v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(0o777)));

const state = v.nullable(
  v.variant('kind', [
    v.object({ kind: v.literal('file'), sha256: digest, mode }),
    v.object({ kind: v.literal('symlink'), target: v.string() }),
    v.object({ kind: v.literal('folder'), mode }),
  ]),
);

const schema = v.object({
  schemaVersion: versionOne,
  label: v.string(),
  createdAt: v.pipe(v.string(), v.isoTimestamp()),
  /** The backup that this run restored. */
  restores: v.optional(v.string()),
  /** Whether `entries` holds exactly what the run changed, each with its `after`. */
  sealed: v.boolean(),
  /** Until it is sealed: paths that another program may change. What has no entry at or below one was absent. */
  watched: v.array(v.string()),
  entries: v.array(v.object({ path: v.string(), before: state, after: v.optional(state) })),
});

export type Manifest = v.InferOutput<typeof schema>;
export type Entry = Manifest['entries'][number];

/** Throws `Unreadable`. */
export const readManifest = (root: string, id: string): Manifest => readStoredJson(root, manifestPath(id), schema);
