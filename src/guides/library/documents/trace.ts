// Reads a trace, the document that records a conversation. conversations/capture.ts writes one section per
// message, headed "User, TIME" or "Agent, TIME".

import { type LibraryDocument, unquoted } from "./document.ts";

const SPEAKERS = ["User", "Agent"] as const;

export interface TraceMessage {
  speaker: (typeof SPEAKERS)[number];
  text: string;
}

/** One message from the user, with everything that the agent answered before the user's next message. */
export interface TraceExchange {
  at: string;
  messages: TraceMessage[];
  text: string;
  isAnswered: boolean;
}

export function exchangesOf(document: LibraryDocument): TraceExchange[] {
  const groups: Pick<TraceExchange, "at" | "messages">[] = [];
  for (const { heading, body } of document.sections) {
    const [name, at = heading] = heading.split(", ");
    const speaker = SPEAKERS.find((one) => one === name) ?? "User";
    if (speaker === "User" || groups.length === 0) groups.push({ at, messages: [] });
    groups.at(-1)?.messages.push({ speaker, text: unquoted(body) });
  }
  return groups.map(({ at, messages }) => ({
    at,
    messages,
    text: messages.map(({ speaker, text }) => `${speaker}: ${text}`).join("\n\n"),
    isAnswered: messages.some(({ speaker }) => speaker === "Agent"),
  }));
}
