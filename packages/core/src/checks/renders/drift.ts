// Compares the template hashes of a build log with the templates as they are now.
import type { Context } from '../../context.ts';
import type { Reason } from '../../findings/catalog.ts';
import { canonical, matchesHash, sha256 } from '../../workspace/hashes.ts';
import { isOutside } from '../../workspace/paths.ts';
import { type BuildLog, pathFrom } from './build-log.ts';
import { type TemplateFolder, templatesOf } from './templates.ts';

export interface TemplateState {
  /** As the log names it. */
  key: string;
  /** From the root, when the template is part of the tree. */
  path: string | undefined;
  verdict: 'resolved' | 'unverifiable' | 'template-changed' | 'template-missing';
  evidence?: string;
  bytes?: Buffer;
  /** Names this drift and no later one. */
  state?: string;
}

export interface Drift {
  templates: TemplateState[];
  unverifiable?: { reason: Reason<'RENDER_UNVERIFIABLE'>; evidence: string };
  /** The templates lie where Nx cannot watch them. */
  isBeyondTree?: boolean;
}

/** The form of hash that build logs hold, and the same in every checkout. */
export const shortHash = (bytes: Buffer): string => sha256(canonical(bytes)).slice(0, 16);

const unverifiable = (log: BuildLog, reason: Reason<'RENDER_UNVERIFIABLE'>, evidence: string): Drift => ({
  templates: [...log.templateHashes.keys()].map((key) => ({ key, path: undefined, verdict: 'unverifiable', evidence })),
  unverifiable: { reason, evidence },
});

export function driftOf(context: Context, log: BuildLog): Drift {
  if (log.interop) return unverifiable(log, 'interop', 'it was projected from another render');
  if (log.templateHashes.size === 0) return unverifiable(log, 'no-template-hashes', 'its log has no template hashes');
  const folder = templatesOf(context, log);
  if (typeof folder === 'string') return unverifiable(log, 'templates-unavailable', folder);
  const templates = [...log.templateHashes].map(([key, hash]) => stateOf(folder, key, hash));
  if (templates.every(({ verdict }) => verdict === 'unverifiable')) {
    return unverifiable(log, 'templates-unavailable', 'its templates lie outside the workspace');
  }
  return { templates, isBeyondTree: folder.dir === undefined };
}

function stateOf(folder: TemplateFolder, key: string, recorded: string): TemplateState {
  const path = folder.dir === undefined ? undefined : pathFrom(folder.dir, key);
  if (path === undefined && (folder.dir !== undefined || isOutside(key))) {
    return { key, path, verdict: 'unverifiable', evidence: 'the path leads outside the workspace' };
  }
  const bytes = folder.read(key);
  if (!bytes) return { key, path, verdict: 'template-missing', evidence: `there is no template ${path ?? key}` };
  if (matchesHash(bytes, recorded)) return { key, path, verdict: 'resolved', bytes };
  const state = shortHash(bytes);
  return { key, path, verdict: 'template-changed', state, evidence: `${path ?? key} changed after it was rendered` };
}
