// What the start of a session, or of a turn, means for its agent.

import type { Agent } from "../../../../coord/agents/agent.ts";
import { endAllCalls } from "../../../../coord/agents/calls.ts";
import { sessionValues, setFlag, setSessionValues } from "../../../../coord/agents/hook-state.ts";
import { clearNeed, closeQuestion } from "../../../../coord/agents/needs.ts";
import { saveTodos } from "../../../../coord/agents/todos.ts";
import type { Board } from "../../../../coord/board.ts";
import { cancelWaking } from "../../../../coord/waking.ts";
import type { HostEvent } from "../../../../hooks/event.ts";
import { clearAllShown } from "../../../work/shown-notices.ts";

export type PromptEvent = HostEvent & { kind: "prompt" };

/** Hosts also report a start when a conversation is cleared, resumed or compacted. */
export function handleStart(board: Board, agent: Agent, event: HostEvent & { kind: "session_start" }): void {
  const isOpenedAnew = Boolean(event.cleared || event.resumed);
  const isFresh = sessionValues(board, agent)?.has_begun === 0;
  const wasWaiting = agent.activity === "waiting";
  const isAtPrompt = agent.parentId === null && (isOpenedAnew || wasWaiting);
  endAllCalls(board, agent, isAtPrompt ? "waiting" : null);
  // A compaction between two turns answers no question, and does not undo an interrupt.
  if (isOpenedAnew || isFresh || !wasWaiting) clearNeed(board, agent);
  // The person has just opened the conversation, and decides what its next turn is about.
  if (isOpenedAnew) cancelWaking(board, agent);
  if (event.cleared || (isFresh && !event.resumed)) {
    saveTodos(board, agent, []);
    closeQuestion(board, agent);
  }
  clearAllShown(board, agent);
  if (!event.isGreetedAtPrompt) setFlag(board, agent, "greeting_due", true);
}

export function handlePrompt(board: Board, agent: Agent, event: PromptEvent): void {
  const { ended, mayBeOurs, transcript } = event;
  // The host may report a background command's end in mid-turn, and the calls in flight then go on.
  if (ended && agent.activity === "command") return;
  endAllCalls(board, agent);
  clearNeed(board, agent);
  if (transcript) setSessionValues(board, agent, { transcript });
  if (!isFromPerson(event)) return;
  setSessionValues(board, agent, { prompted_at: board.runtime.clock.now().wallMs });
  closeQuestion(board, agent);
  // Only a prompt from the person allows mail to keep the agent going once more at its next stop.
  if (!mayBeOurs) setFlag(board, agent, "kept_going", false);
}

/** Some hosts hand back as a prompt what waysign has said, at a stop or to wake the agent. */
export function isFromPerson({ ended, text }: PromptEvent): boolean {
  return !ended && !text?.startsWith("waysign: ");
}
