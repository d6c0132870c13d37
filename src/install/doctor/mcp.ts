// Checks the MCP server with a real handshake and tool call, as a host would make, on a temporary board.
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { HOST_TIMEOUT_MS } from "../../../hooks/shared/contract.ts";
import { objectOf } from "../../../hooks/shared/payload.ts";
import { messageOf } from "../../core/errors.ts";
import { launcherPath } from "../../core/system/launchers.ts";
import { withOwnServer } from "../../core/system/own-server.ts";
import { oneLine, plural } from "../../core/text/text.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { type CheckResult, failed, ok } from "./check.ts";

const REQUEST_OPTIONS = { timeout: HOST_TIMEOUT_MS };

export async function checkMcp({ folders, caller }: Workspace): Promise<CheckResult> {
  const launcher = launcherPath(folders, "waysign");
  const program = existsSync(launcher) ? ([launcher] as const) : undefined;
  const scratch = mkdtempSync(join(tmpdir(), "waysign-doctor-"));
  const env = { PATH: caller.env.PATH ?? "", HOME: scratch, WAYSIGN_HOME: scratch, WAYSIGN_BOARD: scratch };
  try {
    return await withOwnServer({ program, cwd: scratch, env, connectWaitMs: HOST_TIMEOUT_MS }, callServer);
  } catch (error) {
    return failed(
      `The server does not work: ${oneLine(messageOf(error))}`,
      "Install waysign again, and then run `waysign init`.",
    );
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

async function callServer(client: Client): Promise<CheckResult> {
  const { tools } = await client.listTools({}, REQUEST_OPTIONS);
  const { isError, content } = await client.callTool({ name: "status" }, undefined, REQUEST_OPTIONS);
  if (isError) throw new Error(String(objectOf(objectOf(content)[0]).text));
  return ok(`The server offers ${plural(tools.length, "tool")}, and answered a call.`);
}
