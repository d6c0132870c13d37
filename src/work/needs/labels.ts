/** What follows an agent's name, for each kind of need. */
export const NEED_LABELS = {
  permission: "awaits permission",
  question: "asks",
  limit: "is at a limit",
  interrupted: "was stopped",
};
