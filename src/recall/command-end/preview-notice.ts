// Works out what a hook would tell an agent about a failure, by the hook's own code. It records nothing.
import { WaysignError } from "../../core/errors.ts";
import { isActive } from "../../core/workspace/switch.ts";
import { type Caller, Workspace } from "../../core/workspace/workspace.ts";
import { isMuted } from "../../fixes/board-copy/mutes.ts";
import type { AnalysedResult } from "../../fixes/capture/occurrence.ts";
import { lineContextOf, readShellLine } from "../../fixes/learning/commands/shell-line.ts";
import type { NoticeReader } from "../notices/failure-facts.ts";
import { firstFailureNotice } from "../notices/failure-notice.ts";
import type { FailureLookup } from "../notices/notice-choice.ts";
import { liveFactsOf, lookUpWithGuides, readingOf } from "./board-lookup.ts";

export type NoticePreview = { text: string } | { text: null; why_none: string };

/** An agent that has written no fix and has been shown nothing. No real agent has an empty id or name. */
const NEWCOMER = { id: "", name: "" };

export async function previewNotice(
  caller: Caller,
  analysed: AnalysedResult,
  { command = "", cwd = caller.cwd }: { command?: string; cwd?: string },
): Promise<NoticePreview> {
  if (caller.isRemote) {
    throw new WaysignError("bad_input", {
      message: "A notice depends on an agent's board and worktree, which a service does not have.",
      next: "Leave out `notice`, or run `waysign recall --notice` in that worktree.",
    });
  }
  // A hook has a deadline, and so leaves out the slower ways of matching pitfalls and playbooks.
  const workspace = await Workspace.open({ ...caller, hasDeadline: true });
  try {
    if (!isActive(caller.env, workspace.repository)) return silence("waysign is turned off here");
    const reader = { ...readingOf(workspace), agent: NEWCOMER };
    const steps = readShellLine(command, lineContextOf(reader, { cwd }));
    const found = await lookUpWithGuides(workspace, analysed, steps);
    const lookup = {
      ...found,
      occurrence: analysed.occurrence,
      command,
      liveFacts: liveFactsOf(reader, analysed, found.packet),
      offersCapture: reader.settings["notices.new_failures"],
    };
    const text = firstFailureNotice(reader, lookup);
    return text ? { text } : silence(reasonForSilence(reader, lookup));
  } finally {
    workspace.close();
  }
}

const silence = (reason: string): NoticePreview => ({
  text: null,
  why_none: `An agent would be told nothing: ${reason}.`,
});

function reasonForSilence({ board, settings }: NoticeReader, { occurrence, known }: FailureLookup): string {
  if (!settings["notices.fixes"]) return "the setting `notices.fixes` is off";
  if (isMuted(board, occurrence.failure)) return "this failure is muted, as `waysign mute` shows";
  if (known.some(({ fix }) => isMuted(board, fix.sighting.failure)))
    return "its fix was made for a failure that is muted, as `waysign mute` shows";
  return known.length > 0 ? "no known fix fits it here" : "no fix is offered for this failure or its causes";
}
