import type { JSX } from "preact";
import type { EntryKind, TimelineEntry } from "../../../../work/timeline/entries.ts";
import { useQuery, useRequest } from "../data/hooks.ts";
import { hrefOf } from "../data/links.ts";
import { useLive } from "../data/live.tsx";
import { Empty, Panel, selectedTab, Tabs, View } from "../parts/layout.tsx";
import { Pager, useAddressedPaging } from "../parts/paging.tsx";
import { Loaded } from "../parts/request-state.tsx";
import { Age, TextWithCode } from "../parts/text.tsx";

const TOPICS = {
  all: "Everything",
  tasks: "Tasks",
  finished: "Finished",
  agents: "Agents",
  posts: "Posts",
  conflicts: "Conflicts",
  failures: "Failures",
};
const KINDS: Record<keyof typeof TOPICS, EntryKind[]> = {
  all: [],
  tasks: ["claim", "takeover", "release", "block", "update", "finish", "cancel"],
  finished: ["finish"],
  agents: ["end", "resume"],
  posts: ["post"],
  conflicts: ["conflict", "conflict_gone"],
  failures: ["failure", "fix"],
};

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

export function Timeline(): JSX.Element {
  const topic = selectedTab(TOPICS, useQuery().query.topic, "all");
  const paging = useAddressedPaging();
  const { offset, limit } = paging;
  const latest = useLive().snapshot?.timeline.entries[0];
  // Only the first page follows the board. On a later one, each new entry would move the others.
  const request = useRequest(
    "timeline",
    { kind: KINDS[topic], limit, offset },
    offset === 0 && JSON.stringify(latest),
  );
  return (
    <View
      title="Timeline"
      note="The latest first"
      actions={<Tabs label="Topic" parameter="topic" names={TOPICS} current={topic} />}
    >
      <Loaded request={request}>
        {({ entries, more }) => (
          <div class="panel whole">
            <Entries entries={entries} />
            <Pager of="the timeline" paging={paging} extent={more} />
          </div>
        )}
      </Loaded>
    </View>
  );
}

export function LatestEvents({ entries }: { entries: TimelineEntry[] }): JSX.Element {
  return (
    <Panel
      title="Timeline"
      actions={
        <a class="small" href="/timeline">
          The whole timeline
        </a>
      }
    >
      <Entries entries={entries} />
    </Panel>
  );
}

function Entries({ entries }: { entries: TimelineEntry[] }): JSX.Element {
  if (entries.length === 0)
    return (
      <Empty title="Nothing has happened here yet.">
        Claims, conflicts, posts, failures and fixes appear here as agents work.
      </Empty>
    );
  return (
    <ol class="timeline bare">
      {entries.map((entry, index) => (
        <Entry key={index} entry={entry} />
      ))}
    </ol>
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
