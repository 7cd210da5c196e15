import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { temporaryFolder, writeFiles } from '../../../../tools/testing/repository.js';
import { pnpmMembers } from '../../src/workspace/pnpm.ts';
import { walkTree } from '../../src/workspace/walk.ts';
import { Workspace } from '../../src/workspace/workspace.ts';

test.each([
  'packages:\n  - \'a/*\'\n  - "!a/b" # not this\n\n  # a comment\n  - c/**\ncatalog:\n  - x\n',
  'catalog:\n  a: 1\r\npackages:\r\n- a\r\n- b/*',
  'packages: [a, "b/*"]\n',
  'packages: [\n  a,\n]\n',
  'packages:\t[a]\n',
  "packages:\n  - 'it''s'\n  - a#b\n",
  'packages:\n  - a\n    b\n',
  'shared: &all\n  - a\npackages: *all\n',
  'packages:\n  - a\n"other": 1\n',
  'onlyBuiltDependencies:\n  - a\n',
])('the members of %j are those that a YAML parser finds', (text) => {
  const root = temporaryFolder();
  writeFiles(root, { 'pnpm-workspace.yaml': text });
  expect(pnpmMembers(new Workspace(walkTree(root)))).toEqual(parse(text).packages ?? []);
});
