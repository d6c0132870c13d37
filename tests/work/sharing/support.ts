// Clones of one repository on machines of their own, which share their tasks through a real PostgreSQL server.
import { SILENT } from "../../../src/core/operations/context.ts";
import { parseInput } from "../../../src/core/operations/operation.ts";
import { Workspace } from "../../../src/core/workspace/workspace.ts";
import { LocalContext } from "../../../src/surfaces/local-context.ts";
import { newTeam } from "../../knowledge/team/support.ts";

export const SHARING = { WAYSIGN_SHARED_TASKS: "true" };

export async function sharingTeam(url = undefined) {
  const team = await newTeam(url);
  const database = { WAYSIGN_DATABASE_URL: team.url };

  /** No daemon starts there, unless `variables` takes SANDBOX_RUNTIME away. */
  function machine(name, variables = { ...database, ...SHARING }) {
    const member = team.member(name, variables);
    /** Runs an operation as the CLI does, but in this process, which is far quicker. */
    async function act(as, operation, input = {}, env = {}) {
      const caller = { cwd: member.cwd, as, env: { ...team.box.env, ...member.env, ...env } };
      const context = new LocalContext(await Workspace.open(caller), SILENT);
      try {
        const result = await operation.run(context, parseInput(operation, input));
        await context.finish();
        context.delivered();
        return context.withWarnings(result);
      } finally {
        await context.close();
      }
    }
    const board = async () => (await team.box.workspace(member.cwd, { env: member.env })).board;
    return { ...member, act, board };
  }
  return { ...team, database, machine };
}

export const refusalOf = (call) =>
  call.then(
    (result) => ({ code: "none", result }),
    (error) => ({ ...error.toJSON(), exit: error.exitCode }),
  );
