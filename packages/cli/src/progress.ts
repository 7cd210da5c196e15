import { colours } from './output.ts';

export interface Progress {
  show(step: string): void;
  clear(): void;
}

const PATIENCE_MS = 400;
const CLEAR_LINE = '\r\u001b[K';

/**
 * One line on a terminal that says what a long run is doing. A check holds the thread until it ends, so no timer could
 * start the line half way: a run that is known to be large shows it from its first step.
 */
export function startProgress({ isLarge }: { isLarge: boolean }, stream = process.stderr): Progress {
  const started = performance.now();
  let isShown = false;
  return {
    show(step) {
      if (!stream.isTTY || process.env.TERM === 'dumb' || process.env.CI) return;
      if (!isLarge && performance.now() - started < PATIENCE_MS) return;
      stream.write(`${CLEAR_LINE}${colours.dim(`${step}…`)}`);
      isShown = true;
    },
    clear() {
      if (isShown) stream.write(CLEAR_LINE);
      isShown = false;
    },
  };
}
