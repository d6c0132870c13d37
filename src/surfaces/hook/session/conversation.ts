import type { HostEvent } from "../../../../hooks/event.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";

/** Some hosts hand back, as a prompt, what waysign said at a stop. */
const OUR_OWN = /^waysign: /;

/** Only if the user has turned it on. A subagent's words are its parent's business, and no conversation. */
export async function keepWords(workspace: Workspace, host: string, event: HostEvent): Promise<void> {
  const { settings } = workspace.config;
  if (!settings["library.conversations"] || event.parent) return;
  if ((event.kind !== "prompt" && event.kind !== "stop") || !event.text || OUR_OWN.test(event.text)) return;
  const { captureTrace } = await import("../../../guides/library/conversations/capture.ts");
  captureTrace(
    workspace,
    { host, session: event.session, namespace: settings["library.namespace"], visibility: "private" },
    [{ speaker: event.kind === "prompt" ? "User" : "Agent", text: event.text }],
  );
}
