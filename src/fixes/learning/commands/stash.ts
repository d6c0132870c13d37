// Follows `git stash` and `git stash pop` through a shell line, to know whether the agent's uncommitted work
// was set aside while its tests ran.
import type { LineStep } from "./shell-line.ts";

export interface StashState {
  /** Whether the work was stashed while the line's last test or build ran. False if the line has none. */
  during: boolean;
  after: boolean;
}

export function stashStateOf(steps: readonly LineStep[], before: boolean): StashState {
  const state = { during: false, after: before };
  for (const { effect, doesWork, program } of steps) {
    if (effect === "stashes") state.after = true;
    else if (effect === "unstashes") state.after = false;
    else if (doesWork && program !== "git") state.during = state.after;
  }
  return state;
}
