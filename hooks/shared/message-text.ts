// The text of prompts and replies, which a plugin passes on to the hook. The hook looks there for a task or a
// question, and saves the whole text only if the setting `library.conversations` is on.

export interface MessagePart {
  type: string;
  text?: string;
}

const lastReplies = new Map<string, string>();

export function textIn(parts: readonly MessagePart[] | undefined): string {
  const texts = Array.isArray(parts) ? parts.filter(({ type }) => type === "text") : [];
  return texts.map(({ text }) => text).join("\n\n");
}

export function saveLastReply(session: string, text: string): void {
  if (text) lastReplies.set(session, text);
}

/** Returns the agent's last reply of this turn, and forgets it. */
export function takeLastReply(session: string): { text: string | undefined } {
  const text = lastReplies.get(session);
  lastReplies.delete(session);
  return { text };
}
