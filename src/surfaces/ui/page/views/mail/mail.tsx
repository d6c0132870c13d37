// The person's mail: its own view, and the latest of it on the board.
import type { JSX } from "preact";
import type { BoardSnapshot } from "../../../server/live.ts";
import { useQuery, useRequest } from "../../data/hooks.ts";
import { useLive } from "../../data/live.tsx";
import { Empty, Panel, selectedTab, Tabs, View } from "../../parts/layout.tsx";
import { Pager, useAddressedPaging } from "../../parts/paging.tsx";
import { Loaded } from "../../parts/request-state.tsx";
import { Messages } from "./messages.tsx";
import { SendMail } from "./send.tsx";

const BOXES = { received: "Inbox", sent: "Sent" };
const ON_THE_BOARD = 3;

export function Mail(): JSX.Element {
  const { snapshot } = useLive();
  const box = selectedTab(BOXES, useQuery().query.box, "received");
  const paging = useAddressedPaging();
  const { limit, offset } = paging;
  const request = useRequest("mail/list", { box, limit, offset }, snapshot?.versions.mail);
  const actions = (
    <>
      <Tabs label="Box" parameter="box" names={BOXES} current={box} />
      <SendMail buttonClass="primary" />
    </>
  );
  return (
    <View title="Mail" note={snapshot && `${snapshot.unread} unread`} actions={actions}>
      <Loaded request={request}>
        {({ messages, more }) => (
          <div class="panel">
            {messages.length === 0 && (
              <Empty title="No mail is here.">
                Once you have written to an agent, it can answer with <code>waysign send</code>.
              </Empty>
            )}
            <Messages box={box} messages={messages} />
            <Pager of="mail" paging={paging} extent={more} />
          </div>
        )}
      </Loaded>
    </View>
  );
}

export function LatestMail({
  snapshot: { unread, versions },
}: {
  snapshot: BoardSnapshot;
}): JSX.Element | null {
  const latest = useRequest("mail/list", { box: "received", limit: ON_THE_BOARD }, versions.mail).value;
  if (!latest?.messages.length) return null;
  return (
    <Panel
      title="Your mail"
      note={unread > 0 && `${unread} unread`}
      actions={
        <a class="small" href="/mail">
          All mail
        </a>
      }
    >
      <Messages box="received" messages={latest.messages} />
    </Panel>
  );
}
