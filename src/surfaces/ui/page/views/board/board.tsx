import type { JSX } from "preact";
import type { BoardSnapshot } from "../../../server/live.ts";
import { useLive } from "../../data/live.tsx";
import { View } from "../../parts/layout.tsx";
import { ErrorNotice, Loading, Warnings } from "../../parts/request-state.tsx";
import { TextWithCode } from "../../parts/text.tsx";
import { LatestMail } from "../mail/mail.tsx";
import { SendMail } from "../mail/send.tsx";
import { TaskColumns } from "../tasks/columns.tsx";
import { AddTask } from "../tasks/edit.tsx";
import { LatestEvents } from "../timeline.tsx";
import { Agents } from "./agents.tsx";
import { Attention } from "./attention.tsx";
import { Needs } from "./needs.tsx";
import { Radar } from "./radar.tsx";
import { Reservations } from "./reservations.tsx";

const OUTSIDE = "Outside any repository. To see the board of one, start `waysign ui` in it.";

export function Board(): JSX.Element {
  const { snapshot, streamError } = useLive();
  const actions = snapshot && (
    <>
      <SendMail />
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
      <Needs snapshot={snapshot} />
      <Attention snapshot={snapshot} />
      <div class="board">
        <div class="stack">
          <Agents snapshot={snapshot} />
          <TaskColumns snapshot={snapshot} />
        </div>
        <div class="stack">
          <LatestMail snapshot={snapshot} />
          <Radar snapshot={snapshot} />
          <LatestEvents entries={snapshot.timeline.entries} />
          <Reservations reservations={snapshot.reservations} />
        </div>
      </div>
    </>
  );
}
