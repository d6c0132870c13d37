// Recognises the output of waysign's own commands. Their refusals, and the stored errors that they quote,
// must not be recorded as failures of the project.

import { roleOf } from "../../fingerprint/classification/programs.ts";
import type { ShellStep } from "../../fingerprint/classification/shell.ts";
import { hasNotice } from "../../fingerprint/cleaning/notices.ts";
import type { CommandResult } from "../../fingerprint/types.ts";

const OWN_PROGRAM = /^waysign(-hook)?(\.cjs)?$/;
/** Subcommands that print stored errors. */
const QUOTING = ["recall", "search", "show", "list", "explain", "notices", "demo"];
/** Subcommands that print what other agents wrote. */
const RELAYING = ["inbox", "status", "task", "claim"];
const REFUSAL_IN_JSON = /^\{"error":\{"code":/m;

/**
 * Whether a line's apparent failure comes from waysign itself. A line that also does other work, such as
 * `waysign post "done" && npm test`, may still have failed in the project.
 */
export function isWaysignOutput(steps: readonly ShellStep[], { output, exitCode }: CommandResult): boolean {
  const isOwn = ({ program }: ShellStep): boolean => OWN_PROGRAM.test(program);
  const own = steps.filter(isOwn);
  if (own.length === 0) return false;
  const hasOtherWork = steps.some((step) => !isOwn(step) && roleOf(step) === "works");
  // With exit code 0 only the output can suggest a failure, and there another agent's message could look like
  // an error.
  const mayQuoteErrors = own.some(
    ({ args: [word = ""] }) => QUOTING.includes(word) || (exitCode === 0 && RELAYING.includes(word)),
  );
  return !hasOtherWork || mayQuoteErrors || hasNotice(output) || REFUSAL_IN_JSON.test(output);
}
