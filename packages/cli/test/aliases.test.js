import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { json, repository, verdicts } from '../../../tools/testing/repository.js';
import { expandAliases } from '../src/aliases.ts';

test.each([
  ['--stale-check', 'check --local --root .'],
  ['--stale-no-git --stale-check --project web', 'check --local --root web --no-git'],
  ['--stale-check --project=web --output=.claude/agents --yes', 'check --local --root .claude/agents'],
  ['--stale-check --root web', 'check --local --root web'],
  ['--stale-check --output report.html', 'check --local --root . --output report.html'],
  ['--stale-check --format sarif --output report', 'check --local --root . --format sarif --output report'],
  ['--stale-check --stale-remediate -y', 'fix --bridges --root . -y'],
  ['--stale-remediate --apply', 'fix --bridges --root . --yes'],
  ['--stale-restore', 'restore --root .'],
  ['--project web --stale-restore latest', 'restore --root web'],
  ['--stale-restore=20260101-120000', 'restore --root . stale-fix-20260101-120000'],
  ['--framework-freshness --json', 'renders --root . --json'],
  ['--stale-no-git', '--no-git'],
  ['notes sweep --apply', 'notes sweep --yes'],
  ['--output=x -- --apply constructor', '--output=x -- --apply constructor'],
])('%s is %s', (given, expected) => {
  expect(expandAliases(given.split(' ')).join(' ')).toBe(expected);
});

test.each([
  ['--stale-check --stale-restore', '--stale-check and --stale-restore cannot be used together'],
  ['--stale-check --project', '--project needs a folder'],
  ['--stale-check --project a --root b', 'give the folder once'],
])('%s is refused', (given, message) => {
  expect(() => expandAliases(given.split(' '))).toThrow(message);
});

test("a script's check, remediation and restore exit as agentteams' do", () => {
  const before = '[x](old/guide.md)\n';
  const repo = repository({ 'web/README.md': before, 'web/docs/guide.md': '# Guide\n', 'other.md': '[x](no.md)\n' });
  const run = (...args) => repo.cli([...args, '--project', 'web']).status;
  expect([run('--stale-restore'), run('--stale-check'), run('--stale-check', '--stale-remediate')]).toEqual([1, 1, 1]);
  expect(repo.read('web/README.md')).toBe(before);
  expect([run('--stale-check', '--stale-remediate', '--yes'), run('--stale-check', '--stale-no-git')]).toEqual([0, 0]);
  expect([run('--stale-restore'), repo.read('web/README.md')]).toEqual([0, before]);
  expect(repo.cli(['--stale-check', '--stale-remediate', '--stale-no-git', '--yes']).status).toBe(3);
});

test("--stale-restore takes the time of one of agentteams' snapshots", () => {
  const snapshot = '.agentteams-backups/stale-fix-20260101-120000';
  const files = [{ rel: 'a.md', sha256: createHash('sha256').update('old').digest('hex') }];
  const repo = repository({
    'a.md': 'new',
    [`${snapshot}/files/a.md`]: 'old',
    [`${snapshot}/manifest.json`]: json({ created_utc: '20260101-120000', files }),
  });
  expect([repo.cli(['--stale-restore', '20260101-120000']).status, repo.read('a.md')]).toEqual([0, 'old']);
});

test('the aliases also read a render that git ignores', () => {
  const hash = createHash('sha256').update('old\n').digest('hex').slice(0, 16);
  const repo = repository({
    '.gitignore': '.claude\n',
    'templates/a.template.md': 'new\n',
    '.claude/agents/references/build-log.json': json({
      framework: 'claude',
      template_hashes: { 'a.template.md': hash },
    }),
  });
  const found = (...args) => verdicts(JSON.parse(repo.cli([...args, '--json', '--templates', 'templates']).stdout));
  expect(found()).toEqual([]);
  expect(found('--stale-check')).toEqual(['1 RENDER_STALE template-changed .claude/agents/references/build-log.json']);
  expect(repo.cli(['--framework-freshness', '--templates', 'templates']).status).toBe(1);
});
