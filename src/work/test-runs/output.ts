// Reads the result of a test run from its output. It is a file of its own so that a hook loads the readers of
// errors only when the exit code has not settled the matter.
import { judgeOutput, provesSuccess } from "../../fingerprint/classification/hidden-exit.ts";
import type { ShellStep } from "../../fingerprint/classification/shell.ts";
import { clean } from "../../fingerprint/cleaning/clean.ts";
import { extract } from "../../fingerprint/extraction/extract.ts";
import { OutputLines } from "../../fingerprint/lines/output-lines.ts";

/** Output that shows no error is not yet a pass: it may have gone to a file, or been cut by `tail -1`. */
export function byOutput(steps: ShellStep[], rawOutput: string): boolean | null {
  const text = clean(rawOutput);
  const output = new OutputLines(text.split("\n"));
  if (judgeOutput(steps, extract(output).findings, output) === "masked") return false;
  return provesSuccess(steps, text) || null;
}
