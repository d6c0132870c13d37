import { hasAddon } from "../../../../coord/sqlite/library.ts";
import { IF_ON } from "../../../../hooks/shared/contract.ts";
import { EXIT, WaysignError } from "../../../core/errors.ts";
import { expectLongWait } from "../../../core/startup/tuning.ts";
import { runThroughLauncher } from "../../../core/system/launchers.ts";
import { SET_NAMES, toolsOf } from "../../mcp/tools.ts";
import type { CliCommand } from "../command.ts";

function setsOf(typed: unknown): string[] {
  const sets = String(typed ?? "").match(/[^,\s]+/g) ?? [];
  if (sets.every((set) => SET_NAMES.includes(set))) return sets;
  throw new WaysignError("bad_input", {
    message: `The sets of tools are ${SET_NAMES.join(", ")}.`,
    next: "Name some of those, with commas between them.",
  });
}

export const commands: CliCommand[] = [
  {
    name: "mcp",
    summary: "Be an MCP server on standard input and output.",
    example: "mcp --tools tasks,memory",
    declare: (command) =>
      command
        .option("--tools <sets>", `Sets to offer beside the default: ${SET_NAMES.slice(1).join(", ")}`)
        .option(IF_ON, "Offer tools only where init or on was run"),
    async execute({ caller, options }) {
      const sets = setsOf(options.tools);
      // A host that found waysign on PATH may have started a Node 20 for which no SQLite addon was built.
      // The launcher knows the right one.
      if (!hasAddon() && runThroughLauncher("waysign", caller.tool?.words ?? [], caller.env)) return EXIT.ok;
      expectLongWait();
      const tools = await toolsOf(sets);
      const { serve } = await import("../../mcp/server.ts");
      await serve({ caller, tools, needsOn: options.ifOn === true });
      // A call that still waits for a database must not outlive the client.
      return process.exit(EXIT.ok);
    },
  },
];
