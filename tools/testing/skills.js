// A small shop with one library and its skills, for the tests of skills and their updates.
import { json, lines } from './repository.js';

export const SKILL = 'packages/cart/skills/checkout/SKILL.md';
export const STATE = 'packages/cart/skills/sync-state.json';
export const MANIFEST = 'packages/cart/package.json';
export const PAY = 'packages/cart/src/pay.ts';

export const PAY_CODE = lines(
  '// Takes a payment.',
  'export function pay(cents: number) {',
  '  return cents;',
  '}',
  'export const refund = (id: string) => id;',
);

export const BODY = [
  '# Checkout',
  '',
  '## Paying',
  '',
  '```ts',
  'pay(100);',
  '```',
  '',
  '## Refunds',
  '',
  'Call `refund`.',
];

export const skill = (name, frontMatter = [], body = BODY) =>
  lines('---', `name: ${name}`, 'description: Takes a payment.', ...frontMatter, '---', ...body);

export const sources = (...list) => ['sources:', ...list.map((source) => `  - '${source}'`)];

export const cart = (version, more) => json({ name: '@acme/cart', version, ...more });

export const shop = (frontMatter = ["library_version: '1.0.0'", ...sources('src/pay.ts')], files = {}) => ({
  'package.json': json({ private: true, workspaces: ['packages/*'], repository: 'github:acme/shop' }),
  [MANIFEST]: cart('1.0.0'),
  [PAY]: PAY_CODE,
  [SKILL]: skill('checkout', frontMatter),
  ...files,
});

/**
 * The files that make a script the agent. `code` is the body of a function with `fs`, `file`, `text`, `brief` and the
 * skill's `name`; what it returns becomes the skill.
 */
export const agent = (code, settings = {}) => ({
  'nx-stale.json': json({ skills: { agent: [process.execPath, 'scripts/agent.mjs'], ...settings } }),
  'scripts/agent.mjs': lines(
    "import fs from 'node:fs';",
    'const file = process.env.NX_STALE_SKILL;',
    "const [text, brief, name] = [fs.readFileSync(file, 'utf8'), fs.readFileSync(0, 'utf8'), file.split('/').at(-2)];",
    `const result = (() => {\n${code}\n})();`,
    'if (result !== undefined) fs.writeFileSync(file, result);',
  ),
});
