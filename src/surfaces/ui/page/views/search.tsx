import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { plural } from "../../../../core/text/text.ts";
import type { AnyMatch } from "../../../../recall/packet/packet.ts";
import { TITLE_CHARS_MAX } from "../../../../work/tasks/limits.ts";
import { PAGE } from "../../limits.ts";
import { useQuery, useRequest } from "../data/hooks.ts";
import { hrefOf } from "../data/links.ts";
import { onSubmit } from "../parts/forms.tsx";
import { Empty, Panel, selectedTab, Table, Tabs, View } from "../parts/layout.tsx";
import { KIND_NAMES, Matches } from "../parts/match.tsx";
import { Paged } from "../parts/paging.tsx";
import { Loaded } from "../parts/request-state.tsx";
import { STATUS_NAMES } from "./tasks/status.ts";

const KINDS = { all: "Everything", ...KIND_NAMES, task: "Task" };
const SHOWN = 10;
const SWITCHES: { name: string; label: string; passes(match: AnyMatch): boolean }[] = [
  { name: "exact", label: "Exact only", passes: ({ match }) => match === "exact" },
  { name: "fixed", label: "With a fix", passes: ({ fixes }) => fixes.length > 0 },
];

export function Search(): JSX.Element {
  const { query, go } = useQuery();
  const { namespace } = query;
  const words = query.q?.trim() ?? "";
  const kind = selectedTab(KINDS, query.kind, "all");
  const switchedOn = SWITCHES.filter(({ name }) => query[name]);
  const found = useRequest("search", words ? { query: words, limit: PAGE.matches, namespace } : null);
  const mayBeTitle = words !== "" && words.length <= TITLE_CHARS_MAX;
  const allTasks = useRequest("task/list", mayBeTitle ? { search: words } : null).value?.tasks ?? [];
  const tasks = switchedOn.length === 0 && (kind === "all" || kind === "task") ? allTasks : [];
  const passes = (match: AnyMatch): boolean =>
    (kind === "all" || match.kind === kind) && switchedOn.every((one) => one.passes(match));

  return (
    <View title="Search" note="Failures and fixes, pitfalls, playbooks, the library and tasks">
      <SearchForm words={words} namespace={namespace} />
      <div class="row apart">
        <Tabs label="Kind" parameter="kind" names={KINDS} current={kind} />
        <div class="row">
          {SWITCHES.map(({ name, label }) => (
            <label key={name} class="check">
              <input
                type="checkbox"
                checked={Boolean(query[name])}
                onChange={() => go({ [name]: query[name] ? undefined : "yes" })}
              />
              {label}
            </label>
          ))}
        </div>
      </div>
      {words ? (
        <Loaded request={found}>
          {({ matches, mode }) => {
            const shown = matches.filter(passes);
            const hidden = matches.length + allTasks.length;
            if (shown.length + tasks.length === 0)
              return <NoMatches hidden={hidden} isDegraded={mode === "degraded"} />;
            return (
              <Paged of="matches" items={shown} limit={SHOWN}>
                {(some) => <Matches matches={some} />}
              </Paged>
            );
          }}
        </Loaded>
      ) : (
        <Empty title="Search all that your agents know.">
          Type a few words above. For the whole output of a command, use <a href="/matcher">the matcher</a>.
        </Empty>
      )}
      {tasks.length > 0 && (
        <Panel title="Tasks" note="Their title or issue has these words">
          <Paged of="tasks" items={tasks} limit={SHOWN}>
            {(some) => (
              <Table
                columns={["Task", "Status", "Holder"]}
                rows={some.map(({ id, title, status, holder }) => [
                  <a key={id} href={hrefOf.task(id)}>
                    {id} {title}
                  </a>,
                  STATUS_NAMES[status],
                  holder,
                ])}
              />
            )}
          </Paged>
        </Panel>
      )}
    </View>
  );
}

function SearchForm({
  words,
  namespace = "",
}: {
  words: string;
  namespace: string | undefined;
}): JSX.Element {
  const { go } = useQuery();
  const form = useRef<HTMLFormElement>(null);
  // The fields follow the address, as after Back.
  useLayoutEffect(() => {
    form.current?.reset();
    if (!words) form.current?.querySelector("input")?.focus();
  }, [words, namespace]);
  return (
    <search>
      <form
        ref={form}
        class="row"
        onSubmit={onSubmit((field) => go({ q: field("q"), namespace: field("namespace") }))}
      >
        <input
          class="grow"
          name="q"
          type="search"
          aria-label="What to find"
          placeholder="Words, an error code, a command or an id"
          defaultValue={words}
        />
        <input
          name="namespace"
          aria-label="The library's namespace"
          placeholder="Namespace"
          size={12}
          defaultValue={namespace}
        />
        <button type="submit" class="primary">
          Search
        </button>
      </form>
    </search>
  );
}

function NoMatches({ hidden, isDegraded }: { hidden: number; isDegraded: boolean }): JSX.Element {
  if (hidden > 0)
    return (
      <Empty title={`The filters hide ${plural(hidden, "match", "matches")}.`}>
        Choose Everything, and clear the boxes.
      </Empty>
    );
  if (isDegraded)
    return (
      <Empty title="The knowledge base could not be searched.">
        The board's copy has no match. Try again when it is back.
      </Empty>
    );
  return <Empty title="No match.">Try fewer words, or an error code alone.</Empty>;
}
