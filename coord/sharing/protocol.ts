// What a board and the team's list of tasks say to each other.
//
// The rules of claims, prerequisites and logs run only on boards. A board applies a rule to its copy of the
// list, and proposes the rows that this would write. The server accepts them only if what the rule has read is
// still current, so it needs to know none of the rules.

import type { AgentState } from "../agents/liveness.ts";
import type { MessageOptions } from "../mail.ts";
import type { Cursor } from "../membership.ts";
import type { Area } from "../reservations/reservations.ts";
import type { AgedErasure } from "../tasks/erase.ts";
import type { TaskFields } from "../tasks/fields.ts";
import type { LogLine } from "../tasks/log.ts";
import type { SharedPlan } from "../tasks/plans.ts";
import type { Task } from "../tasks/task.ts";

/** All of a task that does not follow from its log. */
export interface TaskHead extends Pick<Task, "uid" | "number" | "filedAs" | "fileName"> {
  fields: TaskFields;
}

export interface SharedLine extends LogLine {
  taskUid: string;
  /** The agent that made the call, where that is not the line's agent: whoever assigned or handed over the task. */
  callerId?: string;
}

/** Mail for an agent of another board or, without a recipient, a post. */
export interface SharedMessage {
  uid: string;
  agentId: string;
  agent: string;
  recipientId: string | null;
  text: string;
  atMs: number;
  wakes: MessageOptions["wakes"] | null;
  taskUid: string | null;
}

export interface RosterAgent {
  id: string;
  name: string;
  host: string;
  branch: string | null;
  state: AgentState;
  isPerson: boolean;
  /** How long before the roster was made it was last seen. A duration means the same on every clock. */
  silentMs: number;
  reservations: (Area & { taskUid: string | null })[];
}

/**
 * A board counts up `sequence` and draws a new `stamp` whenever its roster changes. So the server can tell a
 * request that was overtaken, and the board can tell that a copy of it is in use elsewhere.
 */
export interface RosterVersion {
  sequence: number;
  stamp: string;
}

/** A board's agents, and what its own rules of liveness say of each. */
export interface Roster extends RosterVersion {
  agents: RosterAgent[];
}

/** Rows that the list takes all or none of. */
export interface Proposal {
  heads: TaskHead[];
  lines: SharedLine[];
  plans: SharedPlan[];
  /**
   * For `claim --next`, the numbers of the next best tasks. If the first choice has changed, the claim goes to
   * the first of these that has not. Otherwise all agents that ask at once would keep racing for one task.
   */
  runnersUp?: number[];
  /** The lines were written before the board shared them, so they keep their times. */
  isHistory?: boolean;
}

/**
 * In a request, an agent of the board itself has its plain id and name. The server makes these `BOARD:ID` and
 * `NAME@MACHINE`, by which all other boards know it.
 */
export interface ExchangeRequest {
  /** A secret, from which the server derives the board's id. So nobody else can act as it, or read its mail. */
  boardKey: string;
  machine: string;
  cursor: Cursor;
  /** The silence after which the board's agents lose their claims. Every request renews this lease. */
  leaseMs: number;
  /** Set if the board's last attempt to reach the list failed. */
  failedMsAgo?: number;
  roster: Roster;
  /** Changes that holders have already made on the board. Each is checked against its task's fence. */
  waiting: SharedLine[];
  messages: SharedMessage[];
  proposal?: Proposal;
}

/** Another board, as the list knows it. */
export interface SharedBoard {
  id: string;
  machine: string;
  /** Null if the board has not reported since the list was restored. */
  agents: RosterAgent[] | null;
  rosterMs: number;
  isLapsed: boolean;
}

export type Changed<Row> = Row & { changeNumber: number };

/** One page of what has changed after a cursor. */
export interface Changes {
  upTo: number;
  isLastPage: boolean;
  heads: Changed<TaskHead>[];
  lines: Changed<SharedLine>[];
  plans: Changed<SharedPlan>[];
  boards: Changed<SharedBoard>[];
  messages: Changed<SharedMessage>[];
  /** All after the cursor, even beyond this page, since a board needs a title to find the mail that quotes it. */
  erasures: Changed<AgedErasure>[];
}

/**
 * - accepted: the list has all that was sent.
 * - outdated: the same, except the proposal, which rested on an old copy.
 * - overtaken: the list has a newer roster of this board, so nothing was taken.
 * - behind: something has been forgotten since the cursor. Nothing was taken, since it might bring that back.
 * - start_over: the cursor is not one of this list, so nothing was taken. The changes start from the beginning.
 * - read_only: the token may not write, so nothing was taken.
 */
export type Verdict = "accepted" | "outdated" | "overtaken" | "behind" | "start_over" | "read_only";

export interface ExchangeAnswer {
  verdict: Verdict;
  listId: string | null;
  boardId: string;
  /** The newest roster that the list has of this board. */
  roster?: RosterVersion;
  /** The task that got the proposal's first line, which may be a runner-up. */
  taskUid?: string;
  changes: Changes;
}
