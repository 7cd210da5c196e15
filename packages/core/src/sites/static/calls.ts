// The calls whose result is known without running them.
import { posix } from 'node:path';
import { allKnown, either, literal, ROOT, spread, textOf, UNKNOWN, type Value } from './value.ts';

// By convention `defineConfig`, `withPwa` and their like return the config that they are given, with additions.
const WRAPPER = /^(?:define|extend|with)[A-Z]/;

function pathCall(name: string, args: readonly Value[]): Value {
  const parts = allKnown(args.map((arg) => textOf(arg)));
  if (!parts?.[0]) return UNKNOWN;
  if (name === 'dirname') return literal(posix.dirname(parts[0]));
  if (name === 'join') return literal(posix.join(...parts));
  // Without an absolute part the result depends on the working directory.
  return name === 'resolve' && parts[0].startsWith(ROOT) ? literal(posix.resolve(...parts)) : UNKNOWN;
}

export function call(callee: Value, args: Value[]): Value {
  if (callee.kind === 'function') return callee.call(args);
  if (callee.kind === 'either') return either(callee.options.map((option) => call(option, args)));
  if (callee.kind !== 'external' || callee.args) return UNKNOWN;
  const module = callee.module.replace(/^node:/, '');
  const [first = UNKNOWN] = args;
  if (module === 'path' || module === 'pathe') return pathCall(callee.name, args);
  if (module === 'url' && callee.name === 'fileURLToPath') return first;
  if (WRAPPER.test(callee.name) && args.length === 1) return first;
  return { ...callee, args };
}

/** A method of a list, or of `Object`. Undefined for any other. */
export function callMethod(owner: Value, name: string, args: Value[]): Value | undefined {
  const [first = UNKNOWN] = args;
  if (owner.kind === 'external' && owner.module === 'Object') {
    if (name === 'freeze') return first;
    return name === 'assign' ? spread(args.map((arg) => () => arg)) : UNKNOWN;
  }
  if (owner.kind !== 'list') return undefined;
  // Readers of a list ask what it may hold, so a filter can be passed over.
  if (name === 'filter') return owner;
  if (name === 'map') return { kind: 'list', items: owner.items.map((item) => call(first, [item, UNKNOWN, UNKNOWN])) };
  if (name !== 'concat') return UNKNOWN;
  return { kind: 'list', items: [owner, ...args].flatMap((one) => (one.kind === 'list' ? one.items : [one])) };
}
