import type { JSX } from "preact";
import type { BoardSnapshot } from "../../../server/live.ts";
import { useLive } from "../../data/live.tsx";
import { View } from "../../parts/layout.tsx";
import { ErrorNotice, Loading, Warnings } from "../../parts/request-state.tsx";
import { TextWithCode } from "../../parts/text.tsx";
import { Agents } from "./agents.tsx";
import { Attention } from "./attention.tsx";
import { AddTask, SendMail } from "./dialogs.tsx";
import { Mail } from "./mail.tsx";
import { Radar } from "./radar.tsx";
import { Reservations } from "./reservations.tsx";
import { Tasks } from "./tasks.tsx";
import { Timeline } from "./timeline.tsx";

const OUTSIDE = "Outside any repository. To see the board of one, start `waysign ui` in it.";

export function Board(): JSX.Element {
  const { snapshot, streamError } = useLive();
  const actions = snapshot && (
    <>
      <SendMail agents={snapshot.agents} />
      <AddTask />
    </>
  );
  const note = snapshot && (snapshot.project ?? <TextWithCode text={OUTSIDE} />);
  return (
    <View title="Board" note={note} actions={actions}>
      {streamError?.code !== "page_away" && <ErrorNotice error={streamError} />}
      {snapshot ? <Panels snapshot={snapshot} /> : !streamError && <Loading />}
    </View>
  );
}

function Panels({ snapshot }: { snapshot: BoardSnapshot }): JSX.Element {
  return (
    <>
      <Warnings texts={snapshot.warnings} />
      <Attention snapshot={snapshot} />
      <div class="board">
        <div class="stack">
          <Agents snapshot={snapshot} />
          <Tasks snapshot={snapshot} />
        </div>
        <div class="stack">
          <Radar snapshot={snapshot} />
          <Timeline latest={snapshot.timeline} />
          <Reservations reservations={snapshot.reservations} />
          <Mail snapshot={snapshot} />
        </div>
      </div>
    </>
  );
}
