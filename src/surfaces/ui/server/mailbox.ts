// The person's mail on the page. Unlike `inbox`, listing it marks nothing as read: the page does that for each
// message once it has been on the screen.
import * as z from "zod/mini";
import { agentByName } from "../../../../coord/agents/agent.ts";
import type { Board } from "../../../../coord/board.ts";
import { type Message, mailHistory, markRead, unreadCount, unreadMessages } from "../../../../coord/mail.ts";
import { choice, count, list } from "../../../core/operations/fields.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import { LIST_ROWS_MAX } from "../../../fixes/limits.ts";
import { agentView } from "../../../work/agents/views.ts";
import { messageView } from "../../../work/mail/views.ts";
import { personIn } from "./person.ts";

export const mailList = defineOperation({
  name: "mail list",
  summary: "List your mail, newest first, and mark nothing as read.",
  input: z.object({
    box: choice("Which mail", ["received", "sent"]),
    limit: count("At most this many", 1, LIST_ROWS_MAX),
    offset: z.optional(count("Skip this many first", 0, Number.MAX_SAFE_INTEGER)),
  }),
  run({ board, workspace }, { limit, ...query }) {
    const person = personIn(workspace);
    const entries = person ? mailHistory(board, person, { ...query, limit: limit + 1 }) : [];
    return {
      messages: entries.slice(0, limit).map((copies) => entryView(board, copies)),
      more: entries.length > limit,
    };
  },
});

function entryView(board: Board, copies: Message[]) {
  const recipients = copies.map(({ to, readAtMs }) => {
    const agent = agentByName(board, to);
    return {
      name: to,
      has_read: readAtMs !== null,
      is_gone: !agent || agentView(board, agent).state === "gone",
    };
  });
  const message = messageView(copies[0] as Message);
  return { ...message, recipients, can_reply: agentByName(board, message.from) !== undefined };
}

export const mailRead = defineOperation({
  name: "mail read",
  summary: "Mark messages of yours as read.",
  input: z.object({ ids: list(count("A message's id", 1, Number.MAX_SAFE_INTEGER), LIST_ROWS_MAX) }),
  run({ board, workspace }, { ids }) {
    const person = personIn(workspace);
    if (!person) return { unread: 0 };
    const own = unreadMessages(board, person, unreadCount(board, person.id)).filter(({ id }) =>
      ids.includes(id),
    );
    markRead(board, own);
    return { unread: unreadCount(board, person.id) };
  },
});
