// The result of one of the checks of `waysign doctor`. `remedy` is its next step, and is a key in `--json`.
import { explainFault } from "../../core/workspace/faults.ts";

/** The state `note` marks something worth knowing that does not count against the overall result. */
export type CheckState = "ok" | "note" | "degraded" | "failed";

export interface CheckResult {
  state: CheckState;
  message: string;
  /** What the user should do. Null only if the state is `ok`. */
  remedy: string | null;
}

export interface DoctorCheck extends CheckResult {
  name: string;
}

export const ok = (message: string): CheckResult => ({ state: "ok", message, remedy: null });
export const note = (message: string, remedy: string): CheckResult => ({ state: "note", message, remedy });
export const degraded = (message: string, remedy: string): CheckResult => ({
  state: "degraded",
  message,
  remedy,
});
export const failed = (message: string, remedy: string): CheckResult => ({
  state: "failed",
  message,
  remedy,
});

/** Runs one check. If it throws, the error becomes its result, with the state `ifThrown`. */
export async function runCheck(
  name: string,
  ifThrown: "degraded" | "failed",
  run: () => CheckResult | Promise<CheckResult>,
): Promise<DoctorCheck> {
  try {
    return { name, ...(await run()) };
  } catch (error) {
    const { message, next } = explainFault(error);
    return { name, state: ifThrown, message, remedy: next };
  }
}
