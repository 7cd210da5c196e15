export const name = 'nx-stale/plugin';
