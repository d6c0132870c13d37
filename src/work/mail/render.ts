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
  prompt: "it waits at a prompt, which must be answered in its host",
  interrupted: "its last turn was cut short, so it needs a prompt in its host",
  limit: "it has reached a usage limit",
  no_waiter: "waysign cannot start a turn in that session",
  turned_off: "`notices.wake` or `notices.mail` is off",
  not_waking: "an agent's message to all wakes nobody",
  budget: `other agents have woken it ${WAKES_BY_AGENTS_MAX} times, so it waits for its person`,
  unconfirmed: "no turn has begun so far, and `waysign doctor` may say why",
};

export function renderSent({ message, recipients }: ResultOf<typeof send>): string {
  const reached = recipients.filter(({ delivered }) => delivered).map(({ name }) => name);
  const isUnheard = recipients.some(({ not_woken: obstacle }) => obstacle !== null && obstacle in NOT_WOKEN);
  return lines(
    wrap(`Sent to ${reached.join(", ")}.`),
    ...recipients
      .filter(({ delivered, idle, not_woken }) => !delivered || idle || not_woken === "person")
      .map(deliveryNote),
    isUnheard && !message.from_person && "Do not wait for an answer.",
  );
}

/** Says whether the recipient was woken, or when it will see its mail. */
export function deliveryNote({ name, last_seen, delivered, not_woken: obstacle }: DeliveryView): string {
  if (!delivered) return wrap(`${name} did not get it: its inbox is full.`);
  switch (obstacle) {
    case null:
      return wrap(`${name} was idle, and has been woken.`);
    case "in_turn":
      return wrap(`${name} is at work, and gets it after its next tool call.`);
    case "remote":
      return wrap(`${name} works on another board, which hands it over within seconds.`);
    case "no_hooks":
      return wrap(`${name} has no hooks, and sees it when it runs \`waysign inbox\`.`);
    case "person":
      return wrap(`${name} is a person, who sees in \`waysign status\` that there is mail.`);
    case "stale":
    case "gone":
      return wrap(`${name} was not woken: ${NOT_WOKEN[obstacle]} (last seen ${formatAge(last_seen)}).`);
    default:
      return wrap(`${name} was not woken: ${NOT_WOKEN[obstacle]}.`);
  }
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
