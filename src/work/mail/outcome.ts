// Tells a sender in words what has become of a message. The terminal and the page both use these sentences.
import { WAKES_BY_AGENTS_MAX } from "../../../coord/limits.ts";
import { formatAge } from "../../core/time/duration.ts";
import type { DeliveryView } from "./delivery.ts";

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

/** Whether a recipient may not see the message for a long time. */
export const isUnheard = ({ not_woken: obstacle }: DeliveryView): boolean =>
  obstacle !== null && obstacle in NOT_WOKEN;

/** Says who got the message, and then what is out of the ordinary for each recipient. */
export function sendingOutcome(recipients: readonly DeliveryView[]): string[] {
  const reached = recipients.filter(({ delivered }) => delivered);
  const verb = reached.every(({ state }) => state === "gone") ? "Left for" : "Sent to";
  return [
    `${verb} ${reached.map(({ name }) => name).join(", ")}.`,
    ...recipients
      .filter(({ delivered, idle, not_woken }) => !delivered || idle || not_woken === "person")
      .map(deliveryNote),
  ];
}

/** Says whether the recipient was woken, or when it will see its mail. */
export function deliveryNote({ name, last_seen, delivered, not_woken: obstacle }: DeliveryView): string {
  if (!delivered) return `${name} did not get it: its inbox is full.`;
  switch (obstacle) {
    case null:
      return `${name} was idle, and has been woken.`;
    case "in_turn":
      return `${name} is at work, and gets it after its next tool call.`;
    case "remote":
      return `${name} works on another board, which hands it over within seconds.`;
    case "no_hooks":
      return `${name} has no hooks, and sees it when it runs \`waysign inbox\`.`;
    case "person":
      return `${name} is a person, who sees in \`waysign status\` that there is mail.`;
    case "stale":
    case "gone":
      return `${name} was not woken: ${NOT_WOKEN[obstacle]} (last seen ${formatAge(last_seen)}). It reads this only if it comes back.`;
    default:
      return `${name} was not woken: ${NOT_WOKEN[obstacle]}.`;
  }
}
