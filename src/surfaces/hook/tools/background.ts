// Shell commands that run on in the background after their tool call has ended. The start is recorded, and
// when the host later reports the end, the result is handled like that of any other command.

import type { Agent } from "../../../../coord/agents/agent.ts";
import type { BackgroundEnd } from "../../../../hooks/event.ts";
import { COMMAND_CHARS_MAX } from "../../../core/limits.ts";
import { clip } from "../../../core/text/text.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { relativeToCheckout } from "../../../fingerprint/normalisation/checkout.ts";
import { redactCommand } from "../../../fingerprint/redact-command.ts";
import {
  saveBackgroundCommand,
  takeBackgroundCommand,
} from "../../../recall/command-end/background-commands.ts";
import { portsIn } from "../../../recall/command-end/ports.ts";
import { handleShellResult } from "./shell-result.ts";

export function recordBackgroundStart(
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
  // Paths are made relative first. Redaction would otherwise mask the home folder in them, and it would no
  // longer be known where the command ran.
  const relative = relativeToCheckout(command, { output: "", cwd, worktree: cwd });
  saveBackgroundCommand(board, agent, {
    id,
    command: clip(redactCommand(relative, redact), COMMAND_CHARS_MAX),
    cwd,
    outputPath: outputPath ?? null,
    ports,
  });
}

/**
 * Returns the first notice that the ended commands have earned. An end counts only if the hook saw that
 * command start, since anybody can paste text that looks like the host's report into a prompt.
 */
export async function handleBackgroundEnds(
  workspace: Workspace,
  agent: Agent,
  ends: readonly BackgroundEnd[],
): Promise<string | undefined> {
  const notices: (string | undefined)[] = [];
  for (const end of ends) {
    const running = takeBackgroundCommand(workspace.board, agent, end.call);
    const result = running && end.result();
    if (!running || !result) continue;
    const { command, cwd, atMs, isOutdated } = running;
    notices.push(
      await handleShellResult(workspace, agent, { command, cwd, ...result }, atMs, { isOutdated }),
    );
  }
  return notices.find(Boolean);
}
