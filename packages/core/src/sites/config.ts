export const sitesConfig = {};
