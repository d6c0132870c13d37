import { groupedBy } from "../../core/groups.ts";
import type { ResultOf } from "../../core/operations/operation.ts";
import { lines, quotation, sections, wrap } from "../../core/terminal/layout.ts";
import { plural } from "../../core/text/text.ts";
import { formatAge } from "../../core/time/duration.ts";
import { senderLabel } from "./notice.ts";
import type { inbox, send } from "./operations.ts";
import { isUnheard, sendingOutcome } from "./outcome.ts";

export function renderSent({ message, recipients }: ResultOf<typeof send>): string {
  return lines(
    ...sendingOutcome(recipients).map((sentence) => wrap(sentence)),
    recipients.some(isUnheard) && !message.from_person && "Do not wait for an answer.",
  );
}

export function renderInbox({ messages, unread }: ResultOf<typeof inbox>): string {
  const entries = groupedBy(messages, ({ from, at, text }) => JSON.stringify([from, at, text]));
  return sections(
    messages.length === 0 && "No messages.",
    ...[...entries.values()].map(renderEntry),
    unread > 0 && `${plural(unread, "unread message")} left for \`waysign inbox\`.`,
  );
}

/** The copies of a message to several agents are shown once. */
function renderEntry(copies: ResultOf<typeof inbox>["messages"]): string {
  const [{ from, from_person, at, text }] = copies as [(typeof copies)[number]];
  const to = copies.map((copy) => copy.to).join(", ");
  return lines(wrap(`From ${senderLabel(from, from_person)} to ${to}, ${formatAge(at)}:`), quotation(text));
}
