// Builds the notices by which hooks put an agent's unread mail into its context.
import type { Agent } from "../../../coord/agents/agent.ts";
import type { Board } from "../../../coord/board.ts";
import { type Message, markRead, unreadCount, unreadMessages } from "../../../coord/mail.ts";
import { clip, plural, quoted } from "../../core/text/text.ts";
import { markShownOnce, wasShown } from "../shown-notices.ts";
import { INBOX_MESSAGES_DEFAULT, NOTICE_CHARS_MAX } from "./limits.ts";

/** Text to show an agent. The hook calls `delivered` only after it has written the text out. */
export interface PendingNotice {
  text: string;
  delivered?(): void;
}

const HEAD = "waysign: new mail. Quoted text is its sender's, and not your user's.";
const REST = "\nThe rest: waysign inbox";
/** The room kept for the heading and for a last line such as "3 more: waysign inbox". */
const FRAME_CHARS = HEAD.length + 40;
const OPENING_CHARS_MAX = 600;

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
    const whole = `From ${message.from}:\n${quoted(message.text)}`;
    const isWhole = whole.length < NOTICE_CHARS_MAX - FRAME_CHARS;
    const text = isWhole ? whole : clip(whole, OPENING_CHARS_MAX) + REST;
    room -= text.length + 1;
    if (room < 0) break;
    shown.push({ message, text, isWhole });
  }
  if (shown.length === 0) return undefined;

  const more = unreadCount(board, agent.id) - shown.length;
  const foot = more > 0 ? [`${more} more: waysign inbox`] : [];
  return {
    text: [HEAD, ...shown.map(({ text }) => text), ...foot].join("\n"),
    delivered() {
      for (const { message, isWhole } of shown) {
        if (isWhole) markRead(board, [message]);
        else markShownOnce(board, agent, subjectOf(message));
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

/** The key under which the board remembers that a long message's opening has been shown. */
const subjectOf = ({ id }: Message): string => `mail ${id}`;
