import { SECOND } from "../../core/time/duration.ts";

export const TITLE_CHARS_MAX = 300;

export const DESCRIPTION_CHARS_MAX = 20_000;
export const ISSUE_CHARS_MAX = 500;
export const PREREQUISITES_MAX = 100;
export const PLAN_TASKS_MAX = 10_000;
/** How much of the past a new holder is shown. `task show` has the whole log. */
export const HANDOVER = { logLines: 20, posts: 5 };
/** Prerequisites that `claim --next` looks for in HEAD, and of those the ones it tries as squashed. */
export const PREREQUISITE_CHECKS = { commits: 200, squashes: 10 };
/** Of a finished task, kept so that the commit which later takes them in can be found. */
export const UNCOMMITTED_PATHS_MAX = 20;
/** Some file systems keep times this coarsely, so a change this soon after a look may not show. */
export const FILE_TIME_GRAIN_MS = 2 * SECOND;
