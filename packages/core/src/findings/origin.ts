import { CHECK_IDS, type CheckId } from '../checks/index.ts';
import { type Code, CODES, infoOf } from './catalog.ts';

/** The check that gives a finding. Undefined for `UNREADABLE`, which any check can give, and for an unknown code. */
export function checkOf({ code, reason }: { code?: string; reason?: string }): CheckId | undefined {
  if (reason === 'inline-path-missing') return 'history';
  const page = CODES.includes(code as Code) ? infoOf(code as Code).page : undefined;
  return CHECK_IDS.find((id) => id === page);
}
