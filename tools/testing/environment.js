// Runs before every test file: no test sees the caller's git settings, CI service, terminal or Nx Cloud.
import os from 'node:os';

for (const name of Object.keys(process.env)) {
  if (/^(GIT_|GITHUB_|GH_|NX_|FORCE_COLOR$)/.test(name)) delete process.env[name];
}
Object.assign(process.env, {
  GIT_CONFIG_GLOBAL: os.devNull,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'test',
  GIT_AUTHOR_EMAIL: 'test@example.invalid',
  GIT_COMMITTER_NAME: 'test',
  GIT_COMMITTER_EMAIL: 'test@example.invalid',
  NO_COLOR: '1',
  NX_NO_CLOUD: 'true',
  NX_DAEMON: 'false',
});
