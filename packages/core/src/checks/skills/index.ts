import { type Check, examineEach } from '../check.ts';

export const check: Check = () => examineEach([], () => {});
