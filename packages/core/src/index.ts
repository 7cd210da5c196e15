// The public API: `import { check } from 'nx-stale'`.
export * from './api/backups.ts';
export * from './api/notes.ts';
export * from './api/renders.ts';
export * from './api/repairs.ts';
export * from './api/reports.ts';
export * from './api/skills.ts';
export { check, type CheckOptions } from './check.ts';
export type { CheckId } from './checks/index.ts';
export type { Config } from './config/schema.ts';
export type { Conventions, FailOn, Options } from './config/settings.ts';
export { type Dependents, dependentsOf } from './dependents.ts';
export { UsageError } from './errors.ts';
export { CATALOG, type Code, type Reason, type Tier } from './findings/catalog.ts';
export type { Finding, Reference, Repair, TextEdit } from './findings/finding.ts';
export { type Cause, fails, type HistoryStatus, type Report, type Summary } from './report/report.ts';
export { openSession, type Session, type SessionCheckOptions } from './session.ts';
export { version } from './version.ts';
