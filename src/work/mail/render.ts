import type { ResultOf } from "../../core/operations/operation.ts";
import { lines, quotation, sections, wrap } from "../../core/terminal/layout.ts";
import { plural } from "../../core/text/text.ts";
import { formatAge } from "../../core/time/duration.ts";
import type { inbox, send } from "./operations.ts";

const IDLE_BECAUSE = {
  waiting: "it is waiting for its person",
  stale: "it has not been heard from",
  gone: "it is gone",
};

export function renderSent({ recipients }: ResultOf<typeof send>): string {
  const reached = recipients.filter(({ delivered }) => delivered).map(({ name }) => name);
  const cautions = recipients.map(({ name, state, last_seen, delivered }) => {
    if (!delivered) return `${name} did not get it: its inbox is full.`;
    return (
      state !== "active" &&
      `${name} is idle: ${IDLE_BECAUSE[state]} (last seen ${formatAge(last_seen)}). Do not wait for an answer.`
    );
  });
  return lines(
    wrap(`Sent to ${reached.join(", ")}.`),
    ...cautions.map((caution) => caution && wrap(caution)),
  );
}

export function renderInbox({ messages, unread }: ResultOf<typeof inbox>): string {
  return sections(
    messages.length === 0 && "No messages.",
    ...messages.map(({ from, to, at, text }) =>
      lines(wrap(`From ${from} to ${to}, ${formatAge(at)}:`), quotation(text)),
    ),
    unread > 0 && `${plural(unread, "unread message")} left for \`waysign inbox\`.`,
  );
}
