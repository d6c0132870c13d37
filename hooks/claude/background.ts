// How Claude Code reports the end of a command in the background, or of a Monitor's script.

import type { BackgroundEnd, CommandResult } from "../event.ts";
import { readFileEnd, SAVED_OUTPUT_BYTES_MAX } from "../shared/file-end.ts";

const NOTIFICATION = /<task-notification>(.*?)<\/task-notification>/gs;
/** The summary quotes the command, which may hold any words, so only its end is read. */
const EXIT_CODE = /\bexit(?: code)? (\d+)\)?$/;

export function backgroundEndsIn(text: string): BackgroundEnd[] {
  if (!text.trimStart().startsWith("<task-notification>")) return [];
  return [...text.matchAll(NOTIFICATION)].flatMap(([, body = ""]) => {
    const field = (name: string): string | undefined =>
      new RegExp(`<${name}>(.*?)</${name}>`, "s").exec(body)?.[1];
    const [call, status] = [field("tool-use-id"), field("status")];
    // A Monitor also reports each line of its output, and goes on.
    if (!call || !status) return [];
    const stated = EXIT_CODE.exec(field("summary") ?? "")?.[1];
    const exitCode = status === "completed" ? 0 : Number(stated ?? 1);
    function result(): CommandResult | undefined {
      if (status !== "completed" && status !== "failed") return undefined;
      const output = readFileEnd(field("output-file"), SAVED_OUTPUT_BYTES_MAX);
      return output === undefined ? undefined : { output, exitCode };
    }
    return { call, result };
  });
}
