// The plugin's record of each session's latest turn. With it, a turn that waysign adds for mail runs in the
// mode and with the model that the person chose, and never follows a turn that was cut short.

/** The fields of a message that are needed here. */
export interface OpencodeMessage {
  role?: string;
  /** The mode, such as `plan` or `build`. */
  agent?: string;
  model?: { providerID: string; modelID: string; variant?: string };
  system?: string;
  tools?: Record<string, boolean>;
  finish?: string;
  error?: unknown;
  /** True on the summary of a compaction. */
  summary?: unknown;
}

export type TurnSettings = Pick<OpencodeMessage, "agent" | "model" | "system" | "tools"> & {
  variant?: string;
};

const turns = new Map<string, { settings: TurnSettings; isAnswered: boolean; error?: unknown }>();

/** Starts the record of a turn, with the settings of its prompt. */
export function recordPrompt(session: string, { agent, model, system, tools }: OpencodeMessage = {}): void {
  turns.set(session, {
    settings: { agent, model, variant: model?.variant, system, tools },
    isAnswered: false,
  });
}

/**
 * Records whether the turn has so far ended with the model's own answer. It has not if it was aborted, if it
 * failed, or if a tool was refused.
 */
export function recordReply(session: string, { agent, finish, error, summary }: OpencodeMessage): void {
  const turn = turns.get(session);
  if (!turn) return;
  turn.isAnswered = finish !== undefined && finish !== "tool-calls" && !error && summary !== true;
  // The mode may have changed during the turn, since a tool can leave Plan mode with the person's consent.
  if (turn.isAnswered && agent) turn.settings.agent = agent;
}

export function recordError(session: string, error: unknown): void {
  const turn = turns.get(session);
  if (turn) turn.error = error;
}

/**
 * Returns the settings for a further turn, which would otherwise run in the mode `build`. There are none if the
 * turn was cut short, by the person or by `error`, so that none may follow.
 */
export function endTurn(session: string): {
  settings?: TurnSettings;
  error?: unknown;
  isOutsideTurn?: boolean;
} {
  const turn = turns.get(session);
  turns.delete(session);
  return turn?.isAnswered ? { settings: turn.settings } : { error: turn?.error, isOutsideTurn: !turn };
}
