export const TITLE_CHARS_MAX = 300;

export const DESCRIPTION_CHARS_MAX = 20_000;
export const ISSUE_CHARS_MAX = 500;
export const PREREQUISITES_MAX = 100;
export const PLAN_TASKS_MAX = 10_000;
/** The prerequisites of all of a plan's tasks together. */
export const PLAN_PREREQUISITES_MAX = 500_000;
/** A Markdown or text plan with more lines is refused before it is parsed. */
export const PLAN_LINES_MAX = 500_000;
/**
 * Each task waits for every task of the phase before it. If both phases have more tasks than this, a
 * checkpoint goes between them, so that the number of prerequisites stays linear in the number of tasks.
 */
export const LINKED_PHASE_TASKS_MAX = 25;
/** How much of a task's history a new holder is shown. `task show` has the whole log. */
export const HANDOVER = { logLines: 20, posts: 5, paths: 10 };
/**
 * How many prerequisites `claim --next` looks for in HEAD, and how many of those it also checks for a squash.
 */
export const PREREQUISITE_CHECKS = { commits: 200, squashes: 10 };
/**
 * How many uncommitted paths `done` records. They are used to find the commit that later contains the work.
 */
export const UNCOMMITTED_PATHS_MAX = 20;
