import { skillStatuses } from '../../checks/skills/status.ts';
import type { Context } from '../../context.ts';
import type { PageSkill } from './data.ts';

export async function skillsOf(context: Context, isInScope: (file: string) => boolean): Promise<PageSkill[]> {
  const skills = (await skillStatuses(context)).filter(({ file }) => isInScope(file));
  return skills.map(({ id, file, library, skillVersion, currentVersion, drift }) => ({
    id,
    file,
    library,
    skillVersion,
    currentVersion,
    drift,
  }));
}
