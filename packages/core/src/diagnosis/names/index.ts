// Says in which change a name was renamed or removed, and whether history proves the rename.
export { historyOfExport } from './exports.ts';
export { historyOfName } from './identifiers.ts';
export { byText, findLoss, type NameChange, whenOf } from './loss.ts';
