// What is said in a session, for a plugin to pass on. The hook keeps it only if the user captures conversations.

export interface Part {
  type: string;
  text?: string;
}

const lastWords = new Map<string, string>();

export function textIn(parts: readonly Part[] | undefined): string {
  const texts = Array.isArray(parts) ? parts.filter(({ type }) => type === "text") : [];
  return texts.map(({ text }) => text).join("\n\n");
}

export function noteWords(session: string, text: string): void {
  if (text) lastWords.set(session, text);
}

/** The agent's last words of this turn, once. */
export function takeWords(session: string): { text: string | undefined } {
  const text = lastWords.get(session);
  lastWords.delete(session);
  return { text };
}
