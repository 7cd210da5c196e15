// A small stand-in for GitHub's API, on a Unix socket that only a `gh` with the returned environment reaches.
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { programPath } from '../../tools/programs.mjs';
import { lines, temporaryFolder } from '../../tools/testing/repository.js';

const STATUSES = { A: 'added', M: 'modified', D: 'removed', R: 'renamed' };
const PAGE = 300;

function filesBetween(repo, from, to) {
  const changes = repo.git('diff', '--raw', '--no-abbrev', '-M', from, to).split('\n');
  return changes.map((change) => {
    const [about, first, second] = change.split('\t');
    const [, , , sha, status] = about.split(' ');
    const filename = second ?? first;
    // As on GitHub, a large commit has no patches.
    const diff = changes.length < 10 ? repo.git('diff', '-M', from, to, '--', first, filename) : '';
    const patch = diff.includes('@@') ? diff.slice(diff.indexOf('@@')) : undefined;
    return { sha, filename, previous_filename: second && first, status: STATUSES[status[0]], patch };
  });
}

/** The answers that come from a real repository. */
function read(repo, route, query) {
  const [, kind, rest] = /^(commits|compare|contents|git\/trees)\/(.*)$/.exec(route);
  if (kind === 'contents') {
    const content = Buffer.from(`${repo.git('show', `${query.get('ref')}:${decodeURIComponent(rest)}`)}\n`);
    return { body: { encoding: 'base64', content: content.toString('base64') } };
  }
  if (kind === 'compare') return { body: { files: filesBetween(repo, ...rest.split('...')).slice(0, PAGE) } };
  if (kind === 'git/trees') {
    const entries = repo
      .git('ls-tree', '-r', rest)
      .split('\n')
      .map((line) => line.split(/\s/));
    return { body: { truncated: false, tree: entries.map(([, type, sha, name]) => ({ type, sha, path: name })) } };
  }
  const [sha, parent] = repo.git('rev-list', '--parents', '-1', rest).split(' ');
  const [files, page] = [filesBetween(repo, parent, sha), Number(query.get('page') ?? 1)];
  const link =
    files.length > page * PAGE ? { link: `<http://api.github.localhost/x?page=${page + 1}>; rel="next"` } : {};
  return {
    headers: link,
    body: { sha, parents: [{ sha: parent }], files: files.slice((page - 1) * PAGE, page * PAGE) },
  };
}

/** `repositories` are test repositories by `owner/name`. A function in `faults` may answer a request in its place. */
export async function githubStandIn(repositories = {}) {
  const state = { requests: [], pulls: [], dispatches: [], faults: [] };
  function answer(method, url, body) {
    const [, name, route] = /^\/repos\/([^/]+\/[^/]+)\/?(.*)$/.exec(url.pathname);
    if (route === '') return { body: { default_branch: 'main' } };
    if (route === 'dispatches') return { status: state.dispatches.push(JSON.parse(body)) && 204 };
    if (route !== 'pulls') return read(repositories[name], route, url.searchParams);
    if (method === 'GET') {
      return {
        body: state.pulls.filter(({ head }) => `${name.split('/')[0]}:${head}` === url.searchParams.get('head')),
      };
    }
    const pull = {
      ...JSON.parse(body),
      state: 'open',
      html_url: `http://github.localhost/${name}/pull/${state.pulls.length + 1}`,
    };
    if (state.pulls.some(({ head }) => head === pull.head)) return { status: 422, body: { message: 'It exists' } };
    state.pulls.push(pull);
    return { status: 201, body: pull };
  }
  const server = http.createServer(async (request, response) => {
    const [line, body] = [`${request.method} ${request.url}`, await text(request)];
    state.requests.push(line);
    let result = state.faults.map((fault) => fault(line)).find(Boolean);
    try {
      result ??= answer(request.method, new URL(request.url, 'http://api.github.localhost'), body);
    } catch {
      result = { status: 404, body: { message: 'Not Found' } };
    }
    response.writeHead(result.status ?? 200, { 'content-type': 'application/json', ...result.headers });
    response.end(JSON.stringify(result.body));
  });

  const home = temporaryFolder();
  const socket = path.join(home, 's');
  await new Promise((resolve) => server.listen(socket, resolve));
  onTestFinished(() => void server.close());
  fs.writeFileSync(
    path.join(home, 'config.yml'),
    lines('version: "1"', `http_unix_socket: ${socket}`, 'telemetry: disabled'),
  );
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => name.startsWith('GIT_'))),
    PATH: [path.dirname(programPath('gh')), process.env.PATH].join(path.delimiter),
    HOME: home,
    GH_CONFIG_DIR: home,
    GH_HOST: 'github.localhost',
    GH_TOKEN: 'dummy',
    GH_NO_UPDATE_NOTIFIER: '1',
    GH_TELEMETRY: 'false',
  };
  return { ...state, env };
}
