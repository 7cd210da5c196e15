/** Bounds the output that is in memory at once. */
const BATCH_SIZE = 1000;

/**
 * Turns a function of many keys into a function of one. The questions that are asked together, or while an answer is
 * on its way, go to git in one process. The answer is undefined for a key that `answer` leaves out.
 */
export function batched<T>(
  answer: (keys: string[]) => Promise<Map<string, T>>,
): (key: string) => Promise<T | undefined> {
  const waiting = new Map<string, ((value: Promise<T | undefined>) => void)[]>();
  let isRunning = false;

  const drain = async (): Promise<void> => {
    isRunning = true;
    while (waiting.size > 0) {
      await new Promise((resolve) => setImmediate(resolve));
      const batch = [...waiting].slice(0, BATCH_SIZE);
      const answers = answer(batch.map(([key]) => key));
      for (const [key, askers] of batch) {
        waiting.delete(key);
        for (const give of askers) give(answers.then((values) => values.get(key)));
      }
      await answers.catch(() => {});
    }
    isRunning = false;
  };

  return (key) =>
    new Promise((resolve) => {
      if (!waiting.get(key)?.push(resolve)) waiting.set(key, [resolve]);
      if (!isRunning) void drain();
    });
}
