import type { JSX } from "preact";
import type { EntryKind, TimelineEntry } from "../../../../../work/timeline/entries.ts";
import { PAGE } from "../../../limits.ts";
import type { BoardSnapshot } from "../../../server/live.ts";
import { useRequest } from "../../data/hooks.ts";
import { hrefOf } from "../../data/links.ts";
import { Empty, Panel } from "../../parts/layout.tsx";
import { Pager, useRememberedPaging } from "../../parts/paging.tsx";
import { ErrorNotice } from "../../parts/request-state.tsx";
import { Age, TextWithCode } from "../../parts/text.tsx";

/** What an entry's agent did, and the class that colours its mark. */
const LOOKS: Record<EntryKind, { verb: string; tone: string }> = {
  claim: { verb: "claimed", tone: "info" },
  takeover: { verb: "took over", tone: "warn" },
  release: { verb: "released", tone: "plain" },
  block: { verb: "blocked", tone: "warn" },
  update: { verb: "updated", tone: "plain" },
  finish: { verb: "finished", tone: "good" },
  cancel: { verb: "cancelled", tone: "plain" },
  conflict: { verb: "found a conflict", tone: "bad" },
  conflict_gone: { verb: "saw a conflict go", tone: "good" },
  end: { verb: "ended", tone: "plain" },
  resume: { verb: "resumed", tone: "info" },
  post: { verb: "posted", tone: "plain" },
  failure: { verb: "hit a failure", tone: "bad" },
  fix: { verb: "recorded a fix", tone: "good" },
};

export function Timeline({ latest }: { latest: BoardSnapshot["timeline"] }): JSX.Element {
  const paging = useRememberedPaging("the timeline", PAGE.timelineEntries);
  const { offset, limit } = paging;
  const older = useRequest("timeline", offset > 0 ? { limit, offset } : null);
  const { entries, more } = older.value ?? latest;
  return (
    <Panel title="Timeline">
      <ErrorNotice error={older.error} retry={older.reload} />
      {entries.length === 0 && (
        <Empty title="Nothing has happened yet.">
          Claims, conflicts, posts, failures and fixes appear here as agents work.
        </Empty>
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
    <li class={LOOKS[entry.kind].tone}>
      <div class="row apart note">
        <span>
          <b>{entry.agent}</b> {verbOf(entry)}
        </span>
        <Age at={entry.at} />
      </div>
      <Subject entry={entry} />
    </li>
  );
}

function Subject({ entry }: { entry: TimelineEntry }): JSX.Element {
  if ("fingerprint" in entry) {
    return (
      <a class="brief quiet" dir="auto" href={hrefOf.failure(entry.fingerprint)}>
        <TextWithCode text={entry.text} />
      </a>
    );
  }
  return (
    <p class="brief" dir="auto" title={entry.text}>
      {"task" in entry ? (
        <a class="quiet" href={hrefOf.task(entry.task)}>
          {entry.text}
        </a>
      ) : (
        entry.text
      )}
    </p>
  );
}

function verbOf(entry: TimelineEntry): string {
  if (entry.kind === "failure" && entry.had_fix) return "hit a failure with a known fix";
  if (entry.kind === "fix" && entry.origin === "observed") return "found a fix";
  return LOOKS[entry.kind].verb;
}
