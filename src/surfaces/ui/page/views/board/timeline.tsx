import type { JSX } from "preact";
import type { TimelineEntry } from "../../../../../work/timeline/operations.ts";
import { PAGE } from "../../../limits.ts";
import type { BoardSnapshot } from "../../../server/live.ts";
import { useRequest } from "../../data/hooks.ts";
import { hrefOf } from "../../data/links.ts";
import { Empty, Panel } from "../../parts/layout.tsx";
import { Pager, useRememberedPaging } from "../../parts/paging.tsx";
import { ErrorNotice } from "../../parts/request-state.tsx";
import { Age, TextWithCode } from "../../parts/text.tsx";

export function Timeline({ latest }: { latest: BoardSnapshot["timeline"] }): JSX.Element {
  const paging = useRememberedPaging("the timeline", PAGE.timelineEntries);
  const { offset, limit } = paging;
  const older = useRequest("timeline", offset > 0 ? { limit, offset } : null);
  const { entries, more } = older.value ?? latest;
  return (
    <Panel title="Timeline">
      <ErrorNotice error={older.error} retry={older.reload} />
      {entries.length === 0 && (
        <Empty title="Nothing has happened yet.">Posts, failures and fixes appear here as agents work.</Empty>
      )}
      <ol class="timeline bare">
        {entries.map((entry, index) => (
          <Entry key={index} entry={entry} />
        ))}
      </ol>
      <Pager of="the timeline" paging={paging} extent={more} />
    </Panel>
  );
}

function Entry({ entry }: { entry: TimelineEntry }): JSX.Element {
  return (
    <li class={entry.kind}>
      <div class="row apart note">
        <span>
          <b>{entry.agent}</b> {verbOf(entry)}
        </span>
        <Age at={entry.at} />
      </div>
      {entry.kind === "post" ? (
        <p class="brief" dir="auto" title={entry.text}>
          {entry.text}
        </p>
      ) : (
        <a class="brief quiet" dir="auto" href={hrefOf.failure(entry.fingerprint)}>
          <TextWithCode text={entry.text} />
        </a>
      )}
    </li>
  );
}

function verbOf(entry: TimelineEntry): string {
  if (entry.kind === "post") return "posted";
  if (entry.kind === "failure") return entry.had_fix ? "hit a failure with a known fix" : "hit a failure";
  return entry.origin === "observed" ? "found a fix" : "recorded a fix";
}
