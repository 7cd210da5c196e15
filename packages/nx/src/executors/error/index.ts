import { randomUUID } from 'node:crypto';
import type { CustomHasher, ExecutorContext } from '@nx/devkit';
import { failure, printed } from '../outcome.ts';

/** Fails with the reason why the plugin inferred nothing. */
export default function error(_options: unknown, { target }: ExecutorContext): Promise<{ success: boolean }> {
  return Promise.resolve(printed(failure(target?.metadata?.description)));
}

/** For `nx-stale:overridden`, which must run whatever `targetDefaults` has made of its inputs. */
export const hasher: CustomHasher = () =>
  Promise.resolve({ value: randomUUID(), details: { command: '', nodes: {}, implicitDeps: {}, runtime: {} } });
