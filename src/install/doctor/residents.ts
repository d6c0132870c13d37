// Checks the MCP servers of the Claude Code sessions that are running, since those answer their tool hooks.
import { hasDied } from "../../core/system/machine.ts";
import { registeredServers, serverState, unservedHosts } from "../../core/system/residents.ts";
import { plural } from "../../core/text/text.ts";
import { SECOND } from "../../core/time/duration.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { type CheckResult, degraded, note, ok } from "./check.ts";

const PING_WAIT = { answerMs: 2 * SECOND };
const PROBLEMS = { hung: "does not answer", absent: "is not running" };
const RECONNECT =
  "Reconnect or enable waysign under /mcp in that session, or start it anew. To do without the server, set `hooks.resident` to false, and run `waysign init`.";

export async function checkResidents({ folders, config }: Workspace): Promise<CheckResult> {
  if (!config.settings["hooks.resident"])
    return ok("`hooks.resident` is off, so each hook starts the program.");
  const servers = await Promise.all(
    registeredServers(folders).map(async ({ host }) => ({
      host,
      state: await serverState(folders, host, PING_WAIT),
    })),
  );
  const marked = unservedHosts(folders);
  const unregistered = marked.filter(
    ({ host }) => !hasDied(host) && !servers.some((one) => one.host.pid === host.pid),
  );
  const meanwhile =
    marked.length > 0
      ? "Tool hooks start the program meanwhile."
      : "From its next prompt on, tool hooks start the program.";
  for (const { host, state } of [...servers, ...unregistered])
    if (state === "hung" || state === "absent")
      return degraded(
        `The MCP server of the Claude Code with pid ${host.pid} ${PROBLEMS[state]}. ${meanwhile}`,
        RECONNECT,
      );
  const outdated = servers.filter(({ state }) => state === "outdated").map(({ host }) => host.pid);
  if (outdated.length > 0)
    return note(
      `The MCP server of the Claude Code with pid ${outdated.join(", ")} is older than this waysign, and has the program answer its hooks.`,
      "Reconnect waysign under /mcp in that session, or start it anew.",
    );
  if (marked.length > 0)
    return note(
      "A session of Claude Code lacked its MCP server, so tool hooks start the program.",
      "The next prompt in a session that has its server switches back.",
    );
  return ok(
    servers.length > 0
      ? `${plural(servers.length, "MCP server answers", "MCP servers answer")} tool hooks.`
      : "No session of Claude Code is running.",
  );
}
