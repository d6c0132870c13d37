// How Claude Code reports on work in the background: commands, Monitors' scripts, subagents and teammates.

import type { BackgroundEnd, Payload, ShellOutput, StopEvent } from "../event.ts";
import { readFileEnd, SAVED_OUTPUT_BYTES_MAX } from "../shared/file-end.ts";
import { objectOf, textOf, textsOf } from "../shared/payload.ts";

const NOTIFICATION = /<task-notification>(.*?)<\/task-notification>/gs;
/**
 * Matches the exit code at the end of a notification's summary. The rest quotes the command, and may say
 * anything.
 */
const EXIT_CODE = /\bexit(?: code)? (\d+)\)?$/;

const FROM_HOST = /^\s*<(?:task-notification|teammate-message)[ >]/;
/** A teammate's id holds its name, and any other subagent's is only hex. */
const TEAMMATE_ID = /^a[\w-]+-[0-9a-f]{16}$/;
const AGENT_TASKS: readonly unknown[] = ["subagent", "teammate"];

/**
 * Reads from a stop's payload whether the subagent is a teammate, and what still runs. The payload does not
 * say whether a subagent has finished for good, nor which agent owns each background task.
 */
export function stopOf({
  agent_id: id,
  background_tasks: listed,
}: Payload): Pick<StopEvent, "isTeammate" | "running"> {
  const tasks = Array.isArray(listed) ? listed.map(objectOf) : undefined;
  return {
    isTeammate: TEAMMATE_ID.test(textOf(id) ?? ""),
    running: tasks && {
      commands: textsOf(tasks.map((task) => task.id)),
      hasSubagents: tasks.some(({ type }) => AGENT_TASKS.includes(type)),
    },
  };
}

/** The ends of background commands that a prompt reports. Undefined if the host did not write the prompt. */
export function backgroundEndsIn(text: string): BackgroundEnd[] | undefined {
  if (!FROM_HOST.test(text)) return undefined;
  // A teammate's message is not searched for notifications, since it may quote one.
  if (!text.trimStart().startsWith("<task-notification>")) return [];
  return [...text.matchAll(NOTIFICATION)].flatMap(([, body = ""]) => {
    const field = (name: string): string | undefined =>
      new RegExp(`<${name}>(.*?)</${name}>`, "s").exec(body)?.[1];
    const [call, status] = [field("tool-use-id"), field("status")];
    // A Monitor also sends a notification for each line of its output. Those have no status, and it runs on.
    if (!call || !status) return [];
    const stated = EXIT_CODE.exec(field("summary") ?? "")?.[1];
    const exitCode = status === "completed" ? 0 : Number(stated ?? 1);
    function result(): ShellOutput | undefined {
      if (status !== "completed" && status !== "failed") return undefined;
      const output = readFileEnd(field("output-file"), SAVED_OUTPUT_BYTES_MAX);
      return output === undefined ? undefined : { output, exitCode };
    }
    return { call, result };
  });
}
