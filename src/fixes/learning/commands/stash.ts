// Whether an agent's uncommitted work was set aside while a line ran.
import type { LineStep } from "./line.ts";

export interface StashState {
  /** While the line's last test or build ran. False for a line that has none. */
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
