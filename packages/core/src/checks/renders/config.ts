export const rendersConfig = {};
