import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { Picture } from "../../../server/live.ts";
import { call } from "../../data/api.ts";
import { Panel } from "../../parts/frame.tsx";
import { Paged } from "../../parts/pages.tsx";
import { Age } from "../../parts/text.tsx";

const SHOWN = 5;

/** What the person has sent, and the answers. */
export function Mail({ picture: { mail, unread } }: { picture: Picture }): JSX.Element | null {
  // It is on the screen, and an inbox that is never read would fill up.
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
