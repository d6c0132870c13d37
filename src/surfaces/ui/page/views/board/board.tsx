import type { JSX } from "preact";
import type { Picture } from "../../../server/live.ts";
import { useLive } from "../../data/live.tsx";
import { Problem, Waiting, Warnings } from "../../parts/answer.tsx";
import { View } from "../../parts/frame.tsx";
import { Sentence } from "../../parts/text.tsx";
import { AddTask, SendMail } from "./acts.tsx";
import { Agents } from "./agents.tsx";
import { Attention } from "./attention.tsx";
import { Mail } from "./mail.tsx";
import { Radar } from "./radar.tsx";
import { Reservations } from "./reservations.tsx";
import { Tasks } from "./tasks.tsx";
import { Timeline } from "./timeline.tsx";

const OUTSIDE = "Outside any repository. To see the board of one, start `waysign ui` in it.";

export function Board(): JSX.Element {
  const { picture, lost } = useLive();
  const actions = picture && (
    <>
      <SendMail agents={picture.agents} />
      <AddTask />
    </>
  );
  const note = picture && (picture.project ?? <Sentence text={OUTSIDE} />);
  return (
    <View title="Board" note={note} actions={actions}>
      {lost?.code !== "page_away" && <Problem error={lost} />}
      {picture ? <Panels picture={picture} /> : !lost && <Waiting />}
    </View>
  );
}

function Panels({ picture }: { picture: Picture }): JSX.Element {
  return (
    <>
      <Warnings texts={picture.warnings} />
      <Attention picture={picture} />
      <div class="board">
        <div class="stack">
          <Agents picture={picture} />
          <Tasks picture={picture} />
        </div>
        <div class="stack">
          <Radar picture={picture} />
          <Timeline latest={picture.timeline} />
          <Reservations reservations={picture.reservations} />
          <Mail picture={picture} />
        </div>
      </div>
    </>
  );
}
