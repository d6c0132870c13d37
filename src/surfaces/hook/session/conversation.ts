import type { HostEvent } from "../../../../hooks/event.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { isFromPerson } from "./turn-start.ts";

/**
 * Saves a prompt, or the agent's last reply of a turn, to the library if `library.conversations` is on. A
 * subagent's messages are left out, since it talks to its parent and not to the person.
 */
export async function captureConversation(
  workspace: Workspace,
  host: string,
  event: HostEvent,
): Promise<void> {
  const { settings } = workspace.config;
  if (!settings["library.conversations"] || event.parent) return;
  const isSaid =
    event.kind === "stop" || event.kind === "reply" || (event.kind === "prompt" && isFromPerson(event));
  if (!isSaid || !event.text) return;
  const { captureTrace } = await import("../../../guides/library/conversations/capture.ts");
  captureTrace(
    workspace,
    { host, session: event.session, namespace: settings["library.namespace"], visibility: "private" },
    [{ speaker: event.kind === "prompt" ? "User" : "Agent", text: event.text }],
  );
}
