// waysign's own refusals, and the errors that it quotes, are no failures of the project.

import { roleOf } from "../../fingerprint/classification/programs.ts";
import type { Step } from "../../fingerprint/classification/shell.ts";
import { hasNotice } from "../../fingerprint/cleaning/notices.ts";
import type { CommandResult } from "../../fingerprint/types.ts";

const OWN_PROGRAM = /^waysign(-hook)?(\.cjs)?$/;
/** These print stored errors, which are nobody's failure now. */
const QUOTING = ["recall", "search", "show", "list", "explain", "notices", "demo"];
const RELAYING = ["inbox", "status", "task", "claim"];
const REFUSAL_IN_JSON = /^\{"error":\{"code":/m;

/** In `waysign post "done" && npm test` the failure may still be the project's. */
export function isOwnDoing(steps: readonly Step[], { output, exitCode }: CommandResult): boolean {
  const isOwn = ({ program }: Step): boolean => OWN_PROGRAM.test(program);
  const own = steps.filter(isOwn);
  if (own.length === 0) return false;
  const hasOtherWork = steps.some((step) => !isOwn(step) && roleOf(step) === "works");
  // Where only the output can tell, a message or a post could pass for an error.
  const mayQuoteErrors = own.some(
    ({ args: [word = ""] }) => QUOTING.includes(word) || (exitCode === 0 && RELAYING.includes(word)),
  );
  return !hasOtherWork || mayQuoteErrors || hasNotice(output) || REFUSAL_IN_JSON.test(output);
}
