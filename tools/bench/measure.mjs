import { spawnSync } from 'node:child_process';
import { programPath } from '../programs.mjs';

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Runs a program to its end. The peak is that of its largest process. */
export function measure(argv, { cwd, env, accept = [0] }) {
  const isBsd = process.platform === 'darwin';
  const flags = isBsd ? ['-l'] : ['-f', '%M maximum resident'];
  const start = performance.now();
  const { status, stderr } = spawnSync(isBsd ? '/usr/bin/time' : programPath('time'), [...flags, ...argv], {
    cwd,
    env: { ...process.env, NO_COLOR: '1', ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  const seconds = (performance.now() - start) / 1000;
  if (!accept.includes(status)) throw new Error(`${argv.join(' ')} exited ${status}:\n${stderr.slice(-2000)}`);
  const peak = Number(/(\d+)\s+maximum resident/.exec(stderr)[1]);
  return { seconds, mebibytes: peak / (isBsd ? 2 ** 20 : 2 ** 10) };
}

/** Runs the contenders in turn, so that a busy machine slows them alike. The first round only warms up. */
export async function alternate(contenders, rounds) {
  const samples = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = 0; round <= rounds; round += 1) {
    for (const [name, run] of Object.entries(contenders)) {
      const sample = await run();
      if (round > 0) samples[name].push(sample);
    }
  }
  const summarise = (taken) => ({
    seconds: median(taken.map(({ seconds }) => seconds)),
    mebibytes: Math.max(...taken.map(({ mebibytes }) => mebibytes)),
  });
  return Object.fromEntries(Object.entries(samples).map(([name, taken]) => [name, summarise(taken)]));
}
