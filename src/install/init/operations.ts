import * as z from "zod/mini";
import { SETUPS } from "../../../hooks/setups.ts";
import { choice, flag, list } from "../../core/operations/fields.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { rememberRepository } from "../../core/workspace/known-repositories.ts";
import { Workspace } from "../../core/workspace/workspace.ts";
import { planInstall, planUndo } from "./plan.ts";

const HOST_NAMES = SETUPS.map(({ name }) => name);

export const init = defineOperation({
  name: "init",
  summary: "Connect your agents' hosts: hooks, MCP server and skills.",
  input: z.object({
    host: z.optional(list(choice("Only this one. May be repeated", HOST_NAMES), 2 * HOST_NAMES.length)),
    project: flag("Write files for the team to commit, and none of your own settings"),
    git_hooks: flag("Also warn at a commit of files that others have reserved"),
    dry_run: flag("Only say what would change"),
    undo: flag("Take out what init has put in"),
  }),
  async run(
    context,
    { host = [], project, git_hooks: gitHooks = false, dry_run: isDryRun = false, undo = false },
  ) {
    const { workspace } = context;
    const scope = project ? ("project" as const) : ("user" as const);
    const request = { hosts: host, scope, gitHooks };
    const plan = undo
      ? planUndo(workspace, request)
      : planInstall(await withUserSettings(workspace), request);
    if (!isDryRun) {
      // Open the board, which creates its folder: a host's sandbox can grant access only to a folder that
      // exists. This also tests that SQLite's addon loads in the Node that the launchers will use.
      if (!undo && workspace.repository) context.board.dataVersion();
      plan.apply();
      if (!undo) rememberRepository(workspace);
    }
    return {
      scope,
      dry_run: isDryRun,
      undo,
      hosts: plan.hosts.map(({ name, title }) => ({ name, title })),
      changes: plan.changes.map(({ path, action, purpose }) => ({ path, action, purpose })),
      steps: plan.steps.map((step) => ({
        host: step.host?.name ?? null,
        text: step.text,
        lines: step.lines ?? [],
      })),
    };
  },
});

/** `init` must work while the settings are broken, and then goes by the defaults. */
function withUserSettings(bare: Workspace): Promise<Workspace> {
  return Workspace.open({ ...bare.caller, ignoresSettings: false }).catch(() => bare);
}
