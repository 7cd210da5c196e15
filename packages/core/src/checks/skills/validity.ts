// The rules of the Agent Skills format, and Intent's additions to it.
import { isRecord } from '../../collections.ts';
import type { Problem } from '../../findings/finding.ts';
import { nameOf } from '../../workspace/paths.ts';
import { splitLines } from '../../workspace/text.ts';
import type { Skill } from './skill.ts';

export const MAX_LINES = 500;

const isText = (value: unknown): boolean => typeof value === 'string';

function* faultsOf({ frontMatter, name, id, dir }: Skill): Generator<[key: string, fault: string]> {
  const { data, scalar } = frontMatter;
  if (name === undefined) yield ['name', 'it has no name'];
  // Older skills repeat their whole path in the name.
  else if (name.split('/').some((part) => part.length > 64 || !/^[a-z0-9]+(?:-[a-z0-9]+)*$/.test(part))) {
    yield ['name', 'its name must be at most 64 lowercase letters, digits and single hyphens'];
  } else if (dir !== '.' && name !== nameOf(dir) && name !== id) {
    yield ['name', `its name must be that of its folder, ${nameOf(dir)}`];
  }
  const description = scalar('description')?.value;
  if (description === undefined) yield ['description', 'it has no description'];
  else if (description.length > 1024) yield ['description', 'its description is over 1,024 characters'];
  if (data.metadata && !(isRecord(data.metadata) && Object.values(data.metadata).every(isText))) {
    yield ['metadata', 'its metadata must map keys to strings'];
  }
  for (const key of ['sources', 'requires']) {
    const list = data[key];
    if (list && !(Array.isArray(list) && list.every(isText))) yield [key, `its ${key} must be a list of strings`];
  }
  if ((scalar('metadata', 'type') ?? scalar('type'))?.value === 'framework' && !data.requires) {
    yield ['type', 'a framework skill must list what it requires'];
  }
}

export function formatProblems(skill: Skill): Problem[] {
  const { file, frontMatter } = skill;
  const base = { code: 'SKILL_INVALID', file } as const;
  const problems: Problem[] = frontMatter.fault
    ? [{ ...base, reason: 'frontmatter', line: 1, evidence: frontMatter.fault }]
    : [...faultsOf(skill)].map(([key, evidence]) => ({
        ...base,
        reason: 'frontmatter',
        line: frontMatter.scalar(key)?.line ?? 1,
        ref: key,
        evidence,
      }));
  const { length } = splitLines(skill.text);
  if (length > MAX_LINES) {
    problems.push({ ...base, reason: 'too-long', evidence: `it has ${length} lines, and the limit is ${MAX_LINES}` });
  }
  return problems;
}
