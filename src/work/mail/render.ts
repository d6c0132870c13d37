import { WAKES_BY_AGENTS_MAX } from "../../../coord/limits.ts";
import type { ResultOf } from "../../core/operations/operation.ts";
import { lines, quotation, sections, wrap } from "../../core/terminal/layout.ts";
import { plural } from "../../core/text/text.ts";
import { formatAge } from "../../core/time/duration.ts";
import type { DeliveryView } from "./delivery.ts";
import { senderLabel } from "./notice.ts";
import type { inbox, send } from "./operations.ts";

const NOT_WOKEN = {
  gone: "it is gone",
  stale: "it has not been heard from",
  prompt: "it waits at a prompt that only its person can answer, in its host",
  interrupted: "its last turn was interrupted, so it waits for its person",
  limit: "it has reached a usage limit",
  no_waiter: "it is waiting for its person, and waysign cannot start a turn in that session",
  not_waking: "an agent's message to all wakes nobody",
  budget: `other agents' mail has woken it ${WAKES_BY_AGENTS_MAX} times, so it waits for its person`,
  unconfirmed: "its host was asked for a turn, and has not begun one so far",
};

export function renderSent({ recipients }: ResultOf<typeof send>): string {
  const reached = recipients.filter(({ delivered }) => delivered).map(({ name }) => name);
  return lines(wrap(`Sent to ${reached.join(", ")}.`), ...recipients.map(deliveryNote));
}

/** Says whether the recipient was woken. It is "" for an agent at work, which gets mail after its next call. */
export function deliveryNote({ name, last_seen, delivered, not_woken: obstacle }: DeliveryView): string {
  if (!delivered) return wrap(`${name} did not get it: its inbox is full.`);
  if (obstacle === null) return wrap(`${name} was idle, and has been woken.`);
  if (obstacle === "person")
    return wrap(`${name} is a person, who sees in \`waysign status\` that there is mail.`);
  if (obstacle === "in_turn") return "";
  const why = `${NOT_WOKEN[obstacle]} (last seen ${formatAge(last_seen)})`;
  return wrap(`${name} is idle, and was not woken: ${why}. Do not wait for an answer.`);
}

export function renderInbox({ messages, unread }: ResultOf<typeof inbox>): string {
  return sections(
    messages.length === 0 && "No messages.",
    ...messages.map(({ from, from_person, to, at, text }) =>
      lines(wrap(`From ${senderLabel(from, from_person)} to ${to}, ${formatAge(at)}:`), quotation(text)),
    ),
    unread > 0 && `${plural(unread, "unread message")} left for \`waysign inbox\`.`,
  );
}
