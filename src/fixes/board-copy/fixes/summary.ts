// Writes the text of an observed fix, such as "Run `npm ci` first", from its change.

import { plural } from "../../../core/text/text.ts";
import type { CommandDifference, FixChange, IncomingCommit } from "../../../knowledge/model/change.ts";

type Summarised = Pick<FixChange, "files" | "commands" | "kind" | "doubt" | "difference" | "arrival">;

const FILES_NAMED_MAX = 5;
const SHORT_COMMIT_DIGITS = 7;

const code = (text: string): string => `\`${text}\``;

export function summaryOf({ kind, files, commands, doubt, difference, arrival }: Summarised): string {
  if (difference) return describeDifference(difference, commands[0] ?? "");
  if (arrival) return describeArrival(arrival);
  if (kind === "setup") return `Run ${commands.map(code).join(", then ")} first`;
  const changed = doubt === "too_large" ? "Changed too much to be one fix, in" : "Changed";
  const ran = commands.map((command) => `Ran ${code(command)}`);
  return [...(files.length > 0 ? [`${changed} ${someFiles(files)}`] : []), ...ran].join("\n");
}

export function someFiles(files: readonly string[]): string {
  const more = files.length - FILES_NAMED_MAX;
  return `${files.slice(0, FILES_NAMED_MAX).join(", ")}${more > 0 ? ` and ${plural(more, "more file")}` : ""}`;
}

function describeDifference({ removed, before, folder, quoted }: CommandDifference, after: string): string {
  if (quoted !== undefined) return `Quote a pattern that the shell must not expand, as in ${code(quoted)}`;
  if (folder === "") return "Run it from the repository root: an earlier `cd` still holds";
  if (folder !== undefined) return `Run it in ${code(folder)}, as in ${code(`cd ${folder} && ${after}`)}`;
  if (after === "") return `Leave out ${code(removed.join(" "))}`;
  return `Use ${code(after)} in place of ${code(before)}`;
}

function describeArrival({ commit, isLastOfSeveral, branch }: IncomingCommit): string {
  if (!commit) return `Fixed on ${branch}: rebase on it`;
  const where = `Fixed ${isLastOfSeveral ? "as of" : "in"} ${commit.slice(0, SHORT_COMMIT_DIGITS)}`;
  if (branch) return `${where}: rebase on ${branch}`;
  return `${where}: ${isLastOfSeveral ? "rebase on it" : "cherry-pick it"}`;
}
