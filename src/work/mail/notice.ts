// Builds the notices by which hooks put an agent's unread mail into its context.

import type { Agent } from "../../../coord/agents/agent.ts";
import type { Board } from "../../../coord/board.ts";
import { type Message, markRead, unreadCount, unreadMessages } from "../../../coord/mail.ts";
import { taskLabel } from "../../../coord/tasks/task.ts";
import { cancelWaking } from "../../../coord/waking.ts";
import { clip, listed, plural, quoted } from "../../core/text/text.ts";
import { markShownOnce, wasShown } from "../shown-notices.ts";
import { INBOX_MESSAGES_DEFAULT, NOTICE_CHARS_MAX } from "./limits.ts";

/** Text to show an agent. The hook calls `delivered` only after it has written the text out. */
export interface PendingNotice {
  text: string;
  delivered?(): void;
}

const HEAD = "waysign: new mail. Quoted text is its sender's, and not your user's.";
const HEAD_WITH_PERSON = 'waysign: new mail. Only text under "From your user" is your user\'s own.';
const REST = "\nThe rest: waysign inbox";
/** The room kept for the heading and for a last line such as "3 more: waysign inbox". */
const FRAME_CHARS = HEAD_WITH_PERSON.length + 40;
const OPENING_CHARS_MAX = 600;
const TASKS_NAMED_MAX = 5;

/**
 * Returns a notice with as many of the oldest unread messages as fit in `roomChars`. A message too long for
 * any notice is cut short and shown once. It stays unread, so that `inbox` still has all of it.
 */
export function mailNotice(board: Board, agent: Agent, roomChars: number): PendingNotice | undefined {
  const unread = unreadMessages(board, agent, INBOX_MESSAGES_DEFAULT);
  const fresh = unread.filter((message) => !wasShown(board, agent, subjectOf(message)));
  let room = roomChars - FRAME_CHARS;
  const shown: { message: Message; text: string; isWhole: boolean }[] = [];
  for (const message of fresh) {
    const whole = `From ${senderLabel(message.from, message.isFromPerson === 1)}:\n${quoted(message.text)}`;
    const isWhole = whole.length < NOTICE_CHARS_MAX - FRAME_CHARS;
    const text = isWhole ? whole : clip(whole, OPENING_CHARS_MAX) + REST;
    room -= text.length + 1;
    if (room < 0) break;
    shown.push({ message, text, isWhole });
  }
  if (shown.length === 0) return undefined;

  const more = unreadCount(board, agent.id) - shown.length;
  const foot = more > 0 ? [`${more} more: waysign inbox`] : [];
  const head = shown.some(({ message }) => message.isFromPerson) ? HEAD_WITH_PERSON : HEAD;
  return {
    text: [head, ...shown.map(({ text }) => text), ...foot].join("\n"),
    delivered() {
      for (const { message, isWhole } of shown) {
        if (isWhole) markRead(board, [message]);
        else {
          markShownOnce(board, agent, subjectOf(message));
          cancelWaking(board, agent, message);
        }
      }
    },
  };
}

/**
 * Returns a notice that only says that there is mail. It marks nothing as read, and so suits a host's channel
 * that may not deliver it.
 */
export function mailPointer(board: Board, agent: Agent): PendingNotice | undefined {
  const unread = unreadCount(board, agent.id);
  return unread > 0
    ? { text: `waysign: you have ${plural(unread, "unread message")}. See waysign inbox.` }
    : undefined;
}

/** An agent's name has no spaces, so no agent can pass for the person. */
export function senderLabel(name: string, isPerson: boolean): string {
  return isPerson ? `your user (${name})` : name;
}

/**
 * The text that starts an idle agent's turn. Some hosts show it as the user's own words, so it holds nothing
 * that anybody wrote. The hook for that prompt delivers the mail, quoted.
 */
export function wakingText(taskNumbers: readonly number[]): string {
  const labels = [...new Set(taskNumbers)].slice(0, TASKS_NAMED_MAX).map(taskLabel);
  const about = labels.length > 0 ? ` about ${listed(labels)}` : "";
  return `waysign: you have new mail${about}. If it is not shown here, see waysign inbox.`;
}

/** The key under which the board remembers that a long message's opening has been shown. */
const subjectOf = ({ id }: Message): string => `mail ${id}`;
