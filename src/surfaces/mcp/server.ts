// The MCP server. It uses the SDK's low-level class, since the high-level one adds bytes to every tool's
// definition.

import { setTimeout as sleep } from "node:timers/promises";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import type { RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol.js";
import {
  type CallToolRequest,
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
  type ServerNotification,
  type ServerRequest,
} from "@modelcontextprotocol/sdk/types.js";
import { CLIENT_NAME, MODEL_CALL_ID } from "../../../hooks/claude/tool-hooks.ts";
import { HOOK_TOOL } from "../../../hooks/shared/contract.ts";
import { WaysignError } from "../../core/errors.ts";
import { findRepository } from "../../core/git/repository.ts";
import type { Context, Reporter } from "../../core/operations/context.ts";
import { packageVersion } from "../../core/package.ts";
import { WANTS_JSON } from "../../core/system/own-server.ts";
import { lines } from "../../core/terminal/layout.ts";
import { explainFault } from "../../core/workspace/faults.ts";
import { isActive } from "../../core/workspace/switch.ts";
import { type Caller, callerRedactor } from "../../core/workspace/workspace.ts";
import { StandIn } from "../../work/sharing/stand-in.ts";
import { LocalContext } from "../local-context.ts";
import { projectFolder, workspaceFor } from "./caller.ts";
import type { HookTool } from "./hook-tool.ts";
import type { McpTool } from "./tool.ts";
import { ReceiptTransport } from "./transport.ts";

export interface McpOptions {
  caller: Caller;
  tools: readonly McpTool[];
  needsOn: boolean;
}

type Extra = RequestHandlerExtra<ServerRequest, ServerNotification>;

/** How long running calls may take to finish once the client has gone. */
const SHUTDOWN_WAIT_MS = 2000;

/** Serves on standard input and output, until the client has gone. */
export async function serve({ caller, tools, needsOn }: McpOptions): Promise<void> {
  const server = new Server({ name: "waysign", version: packageVersion() }, { capabilities: { tools: {} } });
  const transport = new ReceiptTransport();
  let hookTool: Promise<HookTool> | undefined;
  server.oninitialized = () => {
    if (server.getClientVersion()?.name === CLIENT_NAME)
      hookTool = import("./hook-tool.ts").then(({ HookTool }) => new HookTool(caller));
  };
  const underWay = new Set<Promise<unknown>>();
  const standIn = new StandIn();
  standIn.watch(caller);

  /** The caller in its project's folder, or undefined where waysign is off. */
  async function activeCaller(): Promise<Caller | undefined> {
    const cwd = await projectFolder(server, caller);
    return isActive(caller.env, findRepository(cwd, caller.env), { needsOn })
      ? { ...caller, cwd }
      : undefined;
  }

  async function call(tool: McpTool, { params }: CallToolRequest, extra: Extra): Promise<CallToolResult> {
    const receipt = transport.receiptFor(extra.requestId, extra.signal);
    let context: LocalContext | undefined;
    let isAnswered = false;
    try {
      const run = tool.prepare(params.arguments ?? {});
      const active = await activeCaller();
      if (!active) throw turnedOff();
      context = new LocalContext(await workspaceFor(active, params), reporterFor(extra));
      const { text, result } = await run(context);
      await context.finish();
      standIn.watch(active);
      isAnswered = true;
      return {
        content: [{ type: "text", text: lines(text, ...context.warnings) }],
        // The JSON is sent only on request, since some hosts would give the model both forms.
        ...(params._meta?.[WANTS_JSON] === true && {
          structuredContent: { ...(context.withWarnings(result) as object) },
        }),
      };
    } catch (error) {
      const { message, next } = explainFault(error);
      return {
        content: [{ type: "text", text: callerRedactor(caller.env)(lines(message, next)) }],
        isError: true,
      };
    } finally {
      track(receipt.then((wasSent) => finish(context, wasSent && isAnswered)));
    }
  }

  async function answerHook(
    tool: Promise<HookTool>,
    request: CallToolRequest,
    extra: Extra,
  ): Promise<CallToolResult> {
    const receipt = transport.receiptFor(extra.requestId, extra.signal);
    const { result, over } = (await tool).call(request, receipt);
    track(over);
    return result;
  }

  function track<T>(work: Promise<T>): Promise<T> {
    const settled: Promise<unknown> = work.catch(() => {}).then(() => underWay.delete(settled));
    underWay.add(settled);
    return work;
  }

  server.setRequestHandler(ListToolsRequestSchema, async () => ({
    tools: (await activeCaller()) ? tools.map(({ definition }) => definition) : [],
  }));
  server.setRequestHandler(CallToolRequestSchema, (request, extra) => {
    const { name, _meta: meta } = request.params;
    if (name === HOOK_TOOL && hookTool && !meta?.[MODEL_CALL_ID])
      return track(answerHook(hookTool, request, extra));
    const tool = tools.find(({ definition }) => definition.name === name);
    if (!tool) throw new McpError(ErrorCode.InvalidParams, "There is no such tool.");
    return track(call(tool, request, extra));
  });

  await new Promise<void>((resolve, reject) => {
    server.onclose = resolve;
    process.stdin.once("end", resolve);
    process.stdout.once("error", () => resolve());
    server.connect(transport).catch(reject);
  });
  standIn.stop();
  await Promise.race([drained(underWay), sleep(SHUTDOWN_WAIT_MS)]);
}

async function finish(context: Context | undefined, wasDelivered: boolean): Promise<void> {
  try {
    if (wasDelivered) context?.delivered();
  } finally {
    await context?.close();
  }
}

/**
 * Waits until no call is running. The `sleep(0)` lets a request start that came with the last bytes of input.
 */
async function drained(underWay: ReadonlySet<Promise<unknown>>): Promise<void> {
  do await Promise.all([...underWay, sleep(0)]);
  while (underWay.size > 0);
}

function reporterFor({ _meta: meta, sendNotification }: Extra): Reporter {
  const progressToken = meta?.progressToken;
  const told = new Set<string>();
  return {
    // Warnings are added to the answer's text, so there is nothing to do here.
    warn() {},
    progress(message) {
      if (progressToken === undefined || told.has(message)) return;
      const params = { progressToken, progress: told.add(message).size, message };
      sendNotification({ method: "notifications/progress", params }).catch(() => {});
    },
  };
}

function turnedOff(): WaysignError {
  return new WaysignError("bad_config", {
    message: "waysign is off in this repository.",
    next: "Work on without it. Only your user turns it on.",
  });
}
