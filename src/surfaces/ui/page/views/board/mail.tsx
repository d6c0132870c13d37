import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { BoardSnapshot } from "../../../server/live.ts";
import { call } from "../../data/api.ts";
import { Panel } from "../../parts/layout.tsx";
import { Paged } from "../../parts/paging.tsx";
import { Age } from "../../parts/text.tsx";

const SHOWN = 5;

/** Shows the mail that the person has sent and received. */
export function Mail({ snapshot: { mail, unread } }: { snapshot: BoardSnapshot }): JSX.Element | null {
  // Calling `inbox` marks the shown mail as read. Otherwise the person's inbox would fill up.
  useEffect(() => {
    if (unread > 0) void call("inbox", {});
  }, [unread]);
  if (mail.length === 0) return null;
  return (
    <Panel title="Your mail">
      <Paged of="mail" items={mail.toReversed()} limit={SHOWN}>
        {(shown) => (
          <ul class="lines">
            {shown.map(({ id, from, to, text, at, read_at: readAt }) => (
              <li key={id}>
                <div class="row apart note">
                  <span>
                    <b>{from}</b> to {to}
                    {readAt === null && ", unread"}
                  </span>
                  <Age at={at} />
                </div>
                <p class="words">{text}</p>
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </Panel>
  );
}
