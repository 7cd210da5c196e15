import { childOf, nameOf } from '../../base/paths.ts';
import { type Check, examineEach } from '../../checks/check.ts';
import { exportsOfEntry } from '../../code/exports.ts';
import { isInstalled, jsonAt } from '../../code/files.ts';
import { skipTest } from '../../context/skip.ts';
import { readJsonObject } from '../../workspace/json.ts';
import { memberRoots } from '../../workspace/projects.ts';
import { caveatAbout, doubtAboutEntry, doubtAboutName, isStandIn } from './doubts.ts';
import { homeOf, libraryAmong } from './homes.ts';
import { nearMissOf } from './packages.ts';
import { note, packageWord, report, type Subject } from './report.ts';
import { subjectsAmong, type Use, usesIn } from './uses.ts';

export const check: Check = {
  subjects: subjectsAmong,

  examine(context, file, outcome) {
    const uses = usesIn(context, file);
    const examineAll = (library: string | undefined): void => {
      for (const use of uses) {
        const dir = homeOf(context, file, use.name, library);
        if (dir === undefined) examineStranger({ context, file, outcome }, use);
        else if (use.form !== 'install') examineImport({ context, file, outcome }, use, dir);
      }
    };
    const names = uses.map(({ name }) => name);
    return libraryAmong(context, file, names)?.then(examineAll) ?? examineAll(undefined);
  },

  // A package whose manifest cannot be read has no name, so its imports would pass for a third party's.
  examineWorkspace(context, { problems }) {
    const { workspace } = context;
    const manifests = ['.', ...memberRoots(workspace)].map((dir) => childOf(dir, 'package.json'));
    const unread = manifests.filter((file) => !jsonAt(workspace, file) && !skipTest(context)(file));
    problems.push(...examineEach(unread, (file) => void readJsonObject(workspace, file)).problems);
  },
};

function examineStranger(subject: Subject, use: Use): void {
  const real = isStandIn(nameOf(use.name)) ? undefined : nearMissOf(subject.context, subject.file, use.name);
  if (real === undefined) return;
  const evidence = `nothing here is called ${use.name} or depends on it, and the workspace has ${real}`;
  report(subject, use, packageWord(use), {}, { reason: 'package-missing', subject: use.name, evidence });
}

function examineImport(subject: Subject, use: Use, dir: string): void {
  const { context, file } = subject;
  const { specifier, names } = use;
  // A bundler's query, as in `style.css?url`, is no part of the path.
  const path = specifier.text.replace(/[?#].*/, '');
  const entry = exportsOfEntry(context, dir, path);
  const installed = isInstalled(`${dir}/`);
  const manifest = childOf(dir, 'package.json');
  const target = installed ? undefined : (entry.files[0] ?? (context.workspace.has(manifest) ? manifest : dir));
  const version = installed ? `, as installed,` : '';
  if (entry.status === 'missing') {
    return report(
      subject,
      use,
      specifier,
      { target },
      {
        reason: 'subpath-missing',
        subject: path,
        evidence: entry.why ?? '',
        doubt: () => doubtAboutEntry(context, file, dir, use),
        caveat: () => caveatAbout(context, file, dir, use.name),
      },
    );
  }
  if (entry.status === 'unknown')
    return note(subject, specifier, { target, verdict: 'unverifiable', evidence: entry.why });
  if (names.length === 0 || path !== specifier.text) return note(subject, specifier, { target, verdict: 'resolved' });
  for (const word of names) {
    const { name } = word;
    if (entry.names.includes(name)) note(subject, word, { target, name, verdict: 'resolved' });
    else {
      report(
        subject,
        use,
        word,
        { target, name },
        {
          reason: 'export-missing',
          subject: `${name} in ${path}`,
          evidence: `${path}${version} has no ${name === 'default' ? 'default export' : `export ${name}`}`,
          doubt: () => doubtAboutName(context, file, dir, use, entry, name),
          caveat: () => caveatAbout(context, file, dir, use.name),
        },
      );
    }
  }
}
