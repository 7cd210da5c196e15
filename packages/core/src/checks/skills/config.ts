export const skillsConfig = {};
