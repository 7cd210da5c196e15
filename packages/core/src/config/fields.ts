// Building blocks for the keys of `nx-stale.json`.
import * as v from 'valibot';

/** An optional key. Its description shows in editors, through the JSON Schema. */
export function setting<S extends v.GenericSchema>(
  schema: S,
  description: string,
): v.OptionalSchema<v.GenericSchema<v.InferInput<S>, v.InferOutput<S>>, undefined> {
  return v.optional(v.pipe(schema as v.GenericSchema<v.InferInput<S>, v.InferOutput<S>>, v.description(description)));
}

export const text = v.pipe(v.string(), v.nonEmpty('must not be empty'));

/** A program and its arguments. No shell reads it. */
export const command = v.pipe(
  v.array(v.string(), 'must be a list: the program, then its arguments'),
  v.minLength(1, 'must name a program'),
);

export const seconds = v.pipe(v.number(), v.gtValue(0, 'must be above 0'));
