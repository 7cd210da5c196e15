import type { CustomHasher, ExecutorContext } from '@nx/devkit';
import { failure, printed } from '../outcome.ts';

/** Fails with the reason why the plugin inferred nothing. */
export default function error(_options: unknown, { target }: ExecutorContext): Promise<{ success: boolean }> {
  return Promise.resolve(printed(failure(target?.metadata?.description)));
}

/** Nx always selects a task that has its own hasher, whatever `targetDefaults` made of its inputs. */
export const hasher: CustomHasher = (task, context) => context.hasher.hashTask(task, context.taskGraph, process.env);
