// Puts an agent's need of its person on the board, and notifies the person if they have asked for that.
import type { Agent, Need } from "../../../coord/agents/agent.ts";
import { saveNeed } from "../../../coord/agents/needs.ts";
import type { HaltEvent } from "../../../hooks/event.ts";
import { clip, oneLine } from "../../core/text/text.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { notifyPerson } from "./notify-person.ts";

const NEED_CHARS_MAX = 500;
/** Text is cut to this before it is redacted, which keeps a huge command from slowing the hook. */
export const REDACTED_CHARS_MAX = 20_000;

export interface NewNeed extends Omit<Need, "atMs"> {
  atMs?: number;
  /** The need is back after a turn in between, and the person has been notified of it before. */
  hasReturned?: boolean;
}

/** The text of a need: one redacted line. */
export function needLine({ redact }: Workspace, text: string): string {
  return clip(oneLine(redact(text.slice(0, REDACTED_CHARS_MAX))), NEED_CHARS_MAX);
}

/** The need of an agent whose turn was cut short. */
export function haltNeed({ cause, text }: HaltEvent): NewNeed {
  if (cause === "limit") return { kind: "limit", text: text ?? "A usage limit has been reached" };
  return { kind: "interrupted", text: cause ? (text ?? "An error has ended its turn") : INTERRUPTED };
}

const INTERRUPTED = "You interrupted its turn";

/**
 * `agent` must be as it was before the event, so that a need which the host reports twice is known again. It
 * then keeps its time, and causes no second notification.
 */
export function raiseNeed(workspace: Workspace, agent: Agent, raw: NewNeed, { isQuiet = false } = {}): void {
  const { board } = workspace;
  const { kind, text, call, atMs = board.runtime.clock.now().wallMs, hasReturned } = raw;
  const need = { kind, text: needLine(workspace, text), call, atMs };
  const known = agent.need;
  const isKnown = known?.kind === need.kind && known.text === need.text && known.call === need.call;
  saveNeed(board, agent, isKnown ? known : need);
  // The person knows of their own interrupt.
  if (!isKnown && !hasReturned && !isQuiet && need.text !== INTERRUPTED) notifyPerson(workspace, agent, need);
}
