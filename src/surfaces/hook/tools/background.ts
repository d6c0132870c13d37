// A command that runs on after its tool call. Its end is heard later, and is then judged like any other.

import type { Agent } from "../../../../coord/agents/agent.ts";
import type { BackgroundEnd } from "../../../../hooks/event.ts";
import { COMMAND_CHARS_MAX } from "../../../core/limits.ts";
import { clip } from "../../../core/text/text.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { relativeToCheckout } from "../../../fingerprint/identity/checkout.ts";
import { redactCommand } from "../../../fingerprint/redact-command.ts";
import { noteBackgroundCommand, takeBackgroundCommand } from "../../../fixes/board-copy/background.ts";
import { portsIn } from "../../../recall/commands/ports.ts";
import { hearShellResult } from "./shell-result.ts";

export function rememberBackground(
  { board, redact }: Workspace,
  agent: Agent,
  {
    id,
    command,
    cwd,
    output,
    outputPath,
  }: { id: string; command: string; cwd: string; output: string; outputPath?: string },
): void {
  const ports = portsIn(`${command}\n${output}`);
  // Redaction would otherwise hide the home folder in a path, and with it where the command ran.
  const relative = relativeToCheckout(command, { output: "", cwd, worktree: cwd });
  noteBackgroundCommand(board, agent, {
    id,
    command: clip(redactCommand(relative, redact), COMMAND_CHARS_MAX),
    cwd,
    outputPath: outputPath ?? null,
    ports,
  });
}

/** Only for a call whose start was heard, since anybody may paste a host's words into a prompt. */
export async function hearBackgroundEnds(
  workspace: Workspace,
  agent: Agent,
  ends: readonly BackgroundEnd[],
): Promise<string | undefined> {
  const notices: (string | undefined)[] = [];
  for (const end of ends) {
    const running = takeBackgroundCommand(workspace.board, agent, end.call);
    const result = running && end.result();
    // A pass from before the latest edits would make a fix of edits that it never saw.
    if (!running || !result || (running.isOutdated && result.exitCode === 0)) continue;
    const report = { command: running.command, cwd: running.cwd, ...result };
    notices.push(await hearShellResult(workspace, agent, report, running.atMs));
  }
  return notices.find(Boolean);
}
