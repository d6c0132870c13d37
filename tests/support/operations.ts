import { SILENT } from "../../src/core/operations/context.ts";
import { parseInput } from "../../src/core/operations/operation.ts";
import { Workspace } from "../../src/core/workspace/workspace.ts";
import { LocalContext } from "../../src/surfaces/local-context.ts";

/** Runs an operation in this process, as a member of a team. `confirm` stands in for the terminal's prompt. */
export async function runAs(
  box,
  { cwd, env },
  operation,
  input = {},
  { as = "lead", confirm = undefined } = {},
) {
  const workspace = await Workspace.open({ cwd, env: { ...box.env, ...env }, as });
  const context = new LocalContext(workspace, { ...SILENT, confirm });
  try {
    return await operation.run(context, parseInput(operation, input));
  } finally {
    await context.close();
  }
}
