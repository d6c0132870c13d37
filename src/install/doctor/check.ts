import { explainFault } from "../../core/workspace/faults.ts";

/** A note is worth knowing, and no fault. */
export type CheckState = "ok" | "note" | "degraded" | "failed";

export interface Finding {
  state: CheckState;
  message: string;
  /** Null only where all is well. */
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

/** Whatever `look` throws is a finding too, of the state given. */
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
