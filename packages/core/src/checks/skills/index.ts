import type { Context } from '../../context.ts';
import { unlessUnreadable } from '../../errors.ts';
import { type Check, examineEach } from '../check.ts';
import { examineSkill } from './examine.ts';
import type { Published } from './library.ts';
import { sharedFileProblems } from './shared-files.ts';
import { readSkill, type Skill, skillsAmong } from './skill.ts';

export const readableSkills = (context: Context, files: readonly string[]): Skill[] =>
  skillsAmong(context, files).flatMap((file) => unlessUnreadable(() => readSkill(context, file)) ?? []);

/** Asks the registry once in a run, and only with `--published`. */
export async function publishedVersions(
  context: Context,
  files: readonly string[],
): Promise<{ published?: Published; hints: string[] }> {
  if (!context.settings.published) return { hints: [] };
  const { askRegistry } = await import('./published.ts');
  const skills = readableSkills(context, files);
  return context.workspace.memo(`published ${skills.map(({ file }) => file).join('\0')}`, () =>
    askRegistry(context, skills),
  );
}

export const check: Check = async (context, { files, isWorkspace }) => {
  const { published, hints } = await publishedVersions(context, files);
  const result = examineEach(skillsAmong(context, files), (file, outcome) => {
    const skill = readSkill(context, file);
    if (skill) examineSkill(context, skill, outcome, published);
  });
  if (isWorkspace) result.problems.push(...sharedFileProblems(context));
  return { ...result, hints };
};
