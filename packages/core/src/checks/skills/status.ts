// Each skill with its library and its findings, for `nx-stale skills` and the HTML report.
import { groupBy } from '../../collections.ts';
import type { Context } from '../../context.ts';
import { unlessUnreadable } from '../../errors.ts';
import type { Finding } from '../../findings/finding.ts';
import type { Report } from '../../report/report.ts';
import { runJobs } from '../../run.ts';
import { isWithin } from '../../workspace/paths.ts';
import { filesInScope } from '../skip.ts';
import { publishedVersions } from './index.ts';
import { describedVersion, libraryOf } from './library.ts';
import { placeOf, readSkill, type SkillPlace, skillsAmong } from './skill.ts';
import { type Drift, driftBetween } from './versions.ts';

export interface SkillStatus extends SkillPlace {
  /** The package that it describes. */
  library: string | undefined;
  skillVersion: string | undefined;
  currentVersion: string | undefined;
  drift: Drift | undefined;
  /** Those that are not suppressed. */
  findings: Finding[];
}

/** The skills in a folder, and the report of the `skills` check on them. */
export async function surveySkills(context: Context, dir = '.'): Promise<{ skills: SkillStatus[]; report: Report }> {
  const files = skillsAmong(context, filesInScope(context)).filter((file) => isWithin(file, dir));
  const scope = { files, isWorkspace: dir === '.' };
  const report = await runJobs(context, [{ check: 'skills', scope }], { files, diagnose: false });
  const { published } = await publishedVersions(context, files);
  const findings = groupBy(report.findings, ({ file }) => file);
  const skills = files.map((file): SkillStatus => {
    const skill = unlessUnreadable(() => readSkill(context, file));
    const { name, version } = skill ? libraryOf(context, skill, published) : {};
    const described = skill && describedVersion(context, skill);
    return {
      ...placeOf(context.workspace, file),
      library: name,
      skillVersion: described,
      currentVersion: version,
      drift: described && version ? driftBetween(described, version) : undefined,
      findings: findings.get(file) ?? [],
    };
  });
  return { skills, report };
}

export const skillStatuses = async (context: Context): Promise<SkillStatus[]> => (await surveySkills(context)).skills;
