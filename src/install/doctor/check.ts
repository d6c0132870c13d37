// The result of one of the checks of `waysign doctor`. `remedy` is its next step, and is a key in `--json`.
import { explainFault } from "../../core/workspace/faults.ts";

/** The state `note` marks something worth knowing that does not count against the overall result. */
export type CheckState = "ok" | "note" | "degraded" | "failed";

export interface Finding {
  state: CheckState;
  message: string;
  /** What the user should do. Null only if the state is `ok`. */
  remedy: string | null;
}

export interface Check extends Finding {
  name: string;
}

export const ok = (message: string): Finding => ({ state: "ok", message, remedy: null });
export const note = (message: string, remedy: string): Finding => ({ state: "note", message, remedy });
export const degraded = (message: string, remedy: string): Finding => ({
  state: "degraded",
  message,
  remedy,
});
export const failed = (message: string, remedy: string): Finding => ({ state: "failed", message, remedy });

/** Runs one check. If it throws, the error becomes its result, with the state `ifThrown`. */
export async function check(
  name: string,
  ifThrown: "degraded" | "failed",
  look: () => Finding | Promise<Finding>,
): Promise<Check> {
  try {
    return { name, ...(await look()) };
  } catch (error) {
    const { message, next } = explainFault(error);
    return { name, state: ifThrown, message, remedy: next };
  }
}
