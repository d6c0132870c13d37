// Lists of the person's messages.
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { listed, plural } from "../../../../../core/text/text.ts";
import { SECOND } from "../../../../../core/time/duration.ts";
import { call, type Result } from "../../data/api.ts";
import { Age, Badge } from "../../parts/text.tsx";
import { SendMail } from "./send.tsx";

type Message = Result<"mail/list">["messages"][number];

/** A message counts as seen once its end has been on the screen for this long. */
const SEEN_AFTER_MS = SECOND;

export function Messages({ box, messages }: { box: "received" | "sent"; messages: Message[] }): JSX.Element {
  const Entry = box === "sent" ? Sent : Received;
  return (
    <ul class="lines">
      {messages.map((message) => (
        <Entry key={message.id} message={message} />
      ))}
    </ul>
  );
}

function Received({ message }: { message: Message }): JSX.Element {
  const { id, from, text, at, read_at: readAt, can_reply: canReply } = message;
  // The mark stays until the person leaves the view, so that they can tell what is new while they read it.
  const [isNew] = useState(readAt === null);
  const end = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (readAt !== null || !end.current) return undefined;
    return whileSeen(end.current, () => void call("mail/read", { ids: [id] }));
  }, [readAt]);
  return (
    <li class="message">
      <div class="row apart note">
        <span class="row grow">
          <b>{from}</b>
          {isNew && <Badge tone="info">new</Badge>}
        </span>
        <span class="row">
          {canReply && <SendMail label="Reply" buttonClass="link" to={from} />}
          <Age at={at} />
        </span>
      </div>
      <p class="words">{text}</p>
      <div ref={end} />
    </li>
  );
}

/** Calls `seen` now and then while the element is in the window, in a visible tab, and under no dialog. */
function whileSeen(element: Element, seen: () => void): () => void {
  let timer: ReturnType<typeof setInterval> | undefined;
  const observer = new IntersectionObserver((entries) => {
    clearInterval(timer);
    if (!entries.at(-1)?.isIntersecting) return;
    timer = setInterval(
      () => document.hidden || document.querySelector("dialog[open]") || seen(),
      SEEN_AFTER_MS,
    );
  });
  observer.observe(element);
  return () => {
    observer.disconnect();
    clearInterval(timer);
  };
}

function Sent({ message: { text, at, recipients } }: { message: Message }): JSX.Element {
  const unread = recipients.filter(({ has_read }) => !has_read);
  const names = unread.map(({ name, is_gone }) => (is_gone ? `${name} (gone)` : name));
  return (
    <li class="message">
      <div class="row apart note">
        <span>
          To <b>{recipients.length > 1 ? plural(recipients.length, "agent") : recipients[0]?.name}</b>
        </span>
        <Age at={at} />
      </div>
      <p class="words">{text}</p>
      <p class="note">{unread.length > 0 ? `Not yet read by ${listed(names)}` : "Read"}</p>
    </li>
  );
}
