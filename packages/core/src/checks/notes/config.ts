export const notesConfig = {};
