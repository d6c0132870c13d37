// Switches Claude Code's tool hooks between the MCP server and the program, as `init` would now write them.
import { claude } from "../../../hooks/claude/setup.ts";
import { TOOL_EVENTS } from "../../../hooks/claude/tool-hooks.ts";
import type { SharedEntry } from "../../../hooks/setup.ts";
import { readTextFile, writeInPlace } from "../../core/workspace/user-files.ts";
import { type Caller, Workspace } from "../../core/workspace/workspace.ts";
import { json } from "./formats/json.ts";
import { MODE } from "./managed-file.ts";
import { setupTarget } from "./setup-target.ts";

/** Only entries that are there are changed, so one that the user has taken out stays out. */
export async function renewToolHooks(caller: Caller): Promise<void> {
  const workspace = await Workspace.open({ ...caller, ignoresRepository: true });
  const entries = claude
    .entries(setupTarget(workspace, claude, "user"))
    .filter(
      (entry): entry is SharedEntry => entry.kind === "item" && String(entry.path.at(-1)) in TOOL_EVENTS,
    );
  for (const file of new Set(entries.map((entry) => entry.file))) {
    const { text = "", encode } = readTextFile(file);
    const present = entries.filter((entry) => json.remove(text, entry, () => true) !== text);
    const renewed = present.reduce(json.put, text);
    if (renewed !== text) writeInPlace(file, encode(renewed), MODE.private);
  }
}
