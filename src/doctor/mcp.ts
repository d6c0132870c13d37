// A real handshake and call, as a host would make them, against a board that is thrown away.
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { HOST_TIMEOUT_MS } from "../../hooks/shared/contract.ts";
import { objectOf } from "../../hooks/shared/payload.ts";
import { messageOf } from "../base/errors.ts";
import { launcherPath } from "../base/launchers.ts";
import { CLI_PATH, packageVersion } from "../base/package.ts";
import { oneLine, plural } from "../base/text.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Finding, failed, ok } from "./check.ts";

const PATIENCE = { timeout: HOST_TIMEOUT_MS };

export async function lookAtMcp({ folders, caller }: Workspace): Promise<Finding> {
  const launcher = launcherPath(folders, "waysign");
  const [command, ...args] = existsSync(launcher) ? [launcher] : [process.execPath, CLI_PATH];
  const scratch = mkdtempSync(join(tmpdir(), "waysign-doctor-"));
  const env = { PATH: caller.env.PATH ?? "", HOME: scratch, WAYSIGN_HOME: scratch, WAYSIGN_BOARD: scratch };
  const client = new Client({ name: "waysign-doctor", version: packageVersion() });
  try {
    const server = { command, args: [...args, "mcp"], cwd: scratch, env, stderr: "ignore" as const };
    await client.connect(new StdioClientTransport(server), PATIENCE);
    const { tools } = await client.listTools({}, PATIENCE);
    const { isError, content } = await client.callTool({ name: "status" }, undefined, PATIENCE);
    if (isError) throw new Error(String(objectOf(objectOf(content)[0]).text));
    return ok(`The server offers ${plural(tools.length, "tool")}, and answered a call.`);
  } catch (error) {
    return failed(
      `The server does not work: ${oneLine(messageOf(error))}`,
      "Install waysign again, and then run `waysign init`.",
    );
  } finally {
    await client.close();
    rmSync(scratch, { recursive: true, force: true });
  }
}
