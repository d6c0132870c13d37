/** What happened in a host, in waysign's own terms. */
export type HostEvent = HostCall &
  (
    | {
        kind: "session_start";
        /** The conversation was cleared, compacted or resumed, and its agent goes on. */
        continues: boolean;
      }
    | {
        kind: "activity";
        /** Why the agent may now be silent for long. */
        silence: "command" | "waiting" | null;
      }
    | { kind: "session_end" }
  );

export interface HostCall {
  session: string;
  cwd: string;
}

/** An adapter only translates. What an event does is decided in src/session. */
export interface HostAdapter {
  name: string;
  /** The variable in which the host tells a hook its own pid, if it does. */
  pidVariable?: string;
  /** Undefined for a payload that is of no concern, or makes no sense. */
  toEvent(payload: Record<string, unknown>): HostEvent | undefined;
  /** What to print so that the model reads `notice`. */
  toReply(payload: Record<string, unknown>, notice: string): string;
}
