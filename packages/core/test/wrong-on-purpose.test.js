import { expect, test } from 'vitest';
import { lines, temporaryFolder, writeFiles } from '../../../tools/testing/repository.js';
import { readDoc } from '../src/checks/docs.ts';
import { whyDocIsExempt, whyFenceIsExempt, whyLineIsExempt } from '../src/checks/wrong-on-purpose/index.ts';
import { openContext } from '../src/engine/open.ts';

const fence = (info, ...code) => lines(`\`\`\`${info}`, ...code, '```');
const ts = (...code) => fence('ts', ...code);

function open(files) {
  const root = temporaryFolder();
  writeFiles(root, files);
  return openContext({ root, git: false });
}

test('whole docs', async () => {
  const exempt = {
    'site/blog/hello.md': '',
    'docs/2024-03-01-incident.md': '',
    'versioned_docs/version-1/a.md': '',
    'docs/v3/a.md': '',
    'docs/sdk-legacy/a.md': '',
    'packages/docs-v3/a.md': '',
    'docs/previous-versions/a.md': '',
    'old_docs/a.md': '',
    'docs/migrating-to-v2.md': '',
    'docs/plans/coupons.md': '',
    'docs/four.md': '# Pay\n\n> These Shop v4 docs are no longer maintained.\n',
    'docs/seven.md': '# Pay\n\nThe examples on this page are kept for historical reference only.\n',
    'docs/eight.md': '# Pay\n\nThe information below is only relevant for older versions.\n',
    'archive/old-plugin/README.md': '',
    'docs/five.md': '# Upgrading from v4 to v5\n',
    'docs/six.md': '---\ntitle: "RFC: Coupons"\n---\n',
  };
  const checked = {
    'apps/blog/README.md': '',
    'apps/v4/AGENTS.md': '',
    'packages/archive/README.md': '',
    'docs/migrations.md': '',
    'docs/planet.md': '',
    'docs/versions/a.md': '',
    'docs/a.md': '# Before you start\n',
  };
  const context = await open({ ...exempt, ...checked });
  expect(Object.keys({ ...exempt, ...checked }).filter((file) => whyDocIsExempt(context, file))).toEqual(
    Object.keys(exempt),
  );
});

// Each `OFF` must be exempt, and each `ON` must not.
const TEXTS = [
  `**Wrong:**\n\n${ts('OFF')}\n**Correct:**\n\n${ts('ON')}`,
  `Before:\n\n${ts('OFF')}\nAfter:\n\n${ts('ON')}\nBefore you start, run:\n\n${ts('ON')}`,
  `In earlier versions you wrote:\n\n${ts('OFF')}`,
  `In Shop 5.0, an application\ncould load just one:\n\n${ts('OFF')}`,
  `## Common mistakes\n\n### A missing await\n\n${ts('OFF')}\nCorrect:\n\n${ts('ON')}\n${ts('OFF', '// CORRECT', 'ON')}\n## Errors\n\n${ts('ON')}`,
  `## Hooks\n\n> **Status:** Not implemented.\n\n${ts('OFF')}\n## Tools\n\n> **Status:** Implemented.\n\n${ts('ON')}`,
  `${'Text.\n\n'.repeat(150)}## Limits\n\n### Groups\n\nThe text below is only valid for older versions.\n\n${ts('OFF')}\n### Rates\n\n${ts('ON')}`,
  `## Migrating from v1\n\n### Imports\n\n${ts('OFF')}\n## Running migrations\n\n${ts('ON')}`,
  `<Tabs>\n<TabItem value="❌ Incorrect">\n\n${ts('OFF')}\n${ts('OFF')}\n</TabItem>\n<TabItem value="✅ Correct">\n\n${ts('ON')}\n</TabItem>\n</Tabs>\n`,
  ts('ON', '// ❌ gone', 'OFF', '', 'OFF', '// ✅', 'ON'),
  ts('OFF // WRONG', 'ON', '// @ts-expect-error', 'OFF', 'ON'),
  ts('OFF', "// this doesn't work"),
  ts('// Error handling', 'ON', '// Before each test', 'ON', "const url = 'https://bad.example/'; ON"),
  ts('OFF // [!code --]', 'ON // [!code ++]', '// [!code --:2]', 'OFF', 'OFF', 'ON'),
  fence('diff', '-OFF', '+ON', ' ON'),
  fence('ts', 'OFF // errors stating that it must be a number'),
  fence('ts twoslash', '// @errors: 2305', 'OFF'),
  fence('ts ignore', 'OFF') + fence('ts no-check', 'OFF') + fence('ts title="ignore"', 'ON'),
  fence('ts [Before]', 'OFF') + fence('ts [After]', 'ON') + fence('ts title="error.ts"', 'ON'),
  fence('sh', '# Bad', 'OFF', '# Good', 'ON'),
  'The `OFF` option\nwas removed in v2. Call `ON` now.\n',
  `It returns nothing if the key does not exist.\n\n${ts('ON')}`,
  lines('| Old name | New name |', '|---|---|', '| `OFF` | `ON` |'),
  '该选项此前名为 `OFF`。\n\n请使用 `ON`。\n',
  'Use `ON` instead of `OFF`.\n\n- ❌ `OFF`\n- `ON`\n',
];

test('lines of fences and of prose', async () => {
  const context = await open(Object.fromEntries(TEXTS.map((text, index) => [`${index}.md`, text])));
  const judged = TEXTS.map((text, index) =>
    text
      .split('\n')
      .map((line, at) =>
        line.replace(/\bO(?:N|FF)\b/g, (_, offset) =>
          whyLineIsExempt(context, `${index}.md`, at + 1, offset + 1) ? 'OFF' : 'ON',
        ),
      )
      .join('\n'),
  );
  expect(judged).toEqual(TEXTS);
});

test('a fence is exempt as a whole only when all of its lines are', async () => {
  const context = await open({
    'a.md': [ts('// WRONG', 'a()'), ts('// WRONG', 'a()', '// CORRECT', 'b()'), ts('b()')].join('\n'),
  });
  const reasons = readDoc(context, 'a.md').fences.map((it) => whyFenceIsExempt(context, 'a.md', it));
  expect(reasons).toEqual(['a comment marks it as wrong', undefined, undefined]);
});
