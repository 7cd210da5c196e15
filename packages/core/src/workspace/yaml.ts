import { FAILSAFE_SCHEMA, load } from 'js-yaml';
import { parseDocument } from 'yaml';
import { messageOf, Unreadable } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import { refuseOver } from './disk.ts';

/**
 * Every scalar comes back as the text that was written, so the version `1.10` stays "1.10" and `true` is "true".
 * Unknown tags are passed over. Throws `Unreadable`.
 */
export function parseYaml(text: string, path: string): unknown {
  refuseOver(LIMITS.yamlBytes, path, text.length);
  return plainYaml(text) ?? anyYaml(text, path);
}

/**
 * js-yaml takes a third of the time, and reads nearly all files. It refuses some that other tools accept, such as a `]`
 * in column one, so it never decides that a file is invalid. Aliases, merges and tags are not left to it either.
 */
function plainYaml(text: string): unknown {
  try {
    return text.includes('<<') ? undefined : load(text, { schema: FAILSAFE_SCHEMA, maxAliases: 0 });
  } catch {
    return undefined;
  }
}

function anyYaml(text: string, path: string): unknown {
  try {
    const document = parseDocument(text.replace(/\r(?!\n)/g, '\n'), {
      schema: 'failsafe',
      merge: true,
      uniqueKeys: false,
      logLevel: 'silent',
    });
    if (document.errors[0]) throw document.errors[0];
    return document.toJS({ maxAliasCount: LIMITS.yamlAliases });
  } catch (error) {
    const message = messageOf(error).replace(/:$/, '');
    const reason = /alias count|call stack/i.test(message) ? 'too-large' : 'malformed';
    throw new Unreadable(path, reason, `invalid YAML: ${message}`);
  }
}
