// Reads a trace, the document that records a conversation. conversations/capture.ts writes one section per
// message, headed "User, TIME" or "Agent, TIME".

import { type Page, unquoted } from "./document.ts";

/** One message from the user, with everything that the agent answered before the user's next message. */
export interface Exchange {
  at: string;
  said: Said[];
  text: string;
  isAnswered: boolean;
}

export function exchangesOf(page: Page): Exchange[] {
  const groups: Pick<Exchange, "at" | "said">[] = [];
  for (const { heading, body } of page.sections) {
    const [name, at = heading] = heading.split(", ");
    const speaker = SPEAKERS.find((one) => one === name) ?? "User";
    if (speaker === "User" || groups.length === 0) groups.push({ at, said: [] });
    groups.at(-1)?.said.push({ speaker, text: unquoted(body) });
  }
  return groups.map(({ at, said }) => ({
    at,
    said,
    text: said.map(({ speaker, text }) => `${speaker}: ${text}`).join("\n\n"),
    isAnswered: said.some(({ speaker }) => speaker === "Agent"),
  }));
}

export const SPEAKERS = ["User", "Agent"] as const;

export interface Said {
  speaker: (typeof SPEAKERS)[number];
  text: string;
}
