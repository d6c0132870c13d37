import { endAgent } from "../../coord/agents/leave.ts";
import type { HostAdapter, HostEvent } from "../../hooks/event.ts";
import { wakeDaemon, wakeRadar } from "../sync/daemon/wake.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { greeting } from "./greeting.ts";
import { sessionAgent } from "./session-agent.ts";

/** The one handler behind every host. Returns what the model should read, if there is news. */
export function handleEvent(workspace: Workspace, host: HostAdapter, event: HostEvent): string | undefined {
  const agent = sessionAgent(workspace, host, event);
  if (event.kind === "session_end") {
    endAgent(workspace.board, agent);
    return undefined;
  }
  wakeDaemon(workspace);
  wakeRadar(workspace);
  return event.kind === "session_start" ? greeting(workspace.board, agent) : undefined;
}
