import type { Context } from '../context.ts';
import type { HistoryStatus } from '../report/report.ts';

export function historyStatus({ workspace, settings }: Context): HistoryStatus {
  const { repository } = workspace.tree.source;
  if (!settings.git) return 'disabled';
  return repository ? (repository.shallow ? 'unavailable:shallow' : 'ok') : 'unavailable:non-git';
}
