import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { describeTypos } from "../../../../core/search/typos.ts";
import type { SearchResult } from "../../../../recall/operations/search.ts";
import { useQuery, useRequest } from "../data/hooks.ts";
import { hrefOf } from "../data/links.ts";
import { onSubmit } from "../parts/forms.tsx";
import { Empty, Panel, selectedTab, Table, Tabs, View } from "../parts/layout.tsx";
import { KIND_NAMES, Matches } from "../parts/match.tsx";
import { Pager, useAddressedPaging } from "../parts/paging.tsx";
import { Loaded } from "../parts/request-state.tsx";
import { statusName } from "./tasks/status.ts";

const KINDS = { all: "Everything", ...KIND_NAMES, task: "Task" };
const SWITCHES = { exact: "Exact only", fixed: "With a fix" };

export function Search(): JSX.Element {
  const { query, go } = useQuery();
  const paging = useAddressedPaging();
  const { namespace } = query;
  const words = query.q?.trim() ?? "";
  const kind = selectedTab(KINDS, query.kind, "all");
  const filters = {
    kind: kind === "all" ? undefined : kind,
    exact: Boolean(query.exact),
    with_fix: Boolean(query.fixed),
  };
  const { offset, limit } = paging;
  const found = useRequest("search", words ? { query: words, namespace, ...filters, offset, limit } : null);

  return (
    <View title="Search" note="Failures and fixes, pitfalls, playbooks, the library and tasks">
      <SearchForm words={words} namespace={namespace} />
      <div class="row apart">
        <Tabs label="Kind" parameter="kind" names={KINDS} current={kind} />
        <div class="row">
          {Object.entries(SWITCHES).map(([name, label]) => (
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
          {(result) =>
            result.matches.length + result.tasks.length === 0 ? (
              <NoMatches
                isPastTheEnd={offset > 0}
                isFiltered={Object.values(filters).some(Boolean)}
                isDegraded={result.mode === "degraded"}
              />
            ) : (
              <div class="stack">
                <Tasks result={result} isPaged={kind === "task"} />
                {result.matches.length > 0 && <Matches matches={result.matches} />}
                <Pager
                  of="matches"
                  paging={paging}
                  extent={kind === "task" ? result.task_count : result.next_offset !== null}
                />
              </div>
            )
          }
        </Loaded>
      ) : (
        <Empty title="Search all that your agents know.">
          Type a few words above. For the whole output of a command, use <a href="/matcher">the matcher</a>.
        </Empty>
      )}
    </View>
  );
}

function Tasks({ result, isPaged }: { result: SearchResult; isPaged: boolean }): JSX.Element | null {
  const { hrefWith } = useQuery();
  const { tasks, task_count: count } = result;
  if (tasks.length === 0) return null;
  return (
    <Panel title="Tasks" note={describeTypos(tasks.flatMap(({ typos }) => typos)).trim() || undefined}>
      <Table
        columns={["Task", "Status", "Holder"]}
        rows={tasks.map(({ id, title, status, cancelled, holder }) => [
          <a key={id} href={hrefOf.task(id)}>
            {id} {title}
          </a>,
          statusName({ status, cancelled }),
          holder,
        ])}
      />
      {!isPaged && count > tasks.length && (
        <p class="padded">
          <a href={hrefWith({ kind: "task" })}>All {count} tasks</a>
        </p>
      )}
    </Panel>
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

interface NoMatchesProps {
  isPastTheEnd: boolean;
  isFiltered: boolean;
  isDegraded: boolean;
}

function NoMatches({ isPastTheEnd, isFiltered, isDegraded }: NoMatchesProps): JSX.Element {
  const { hrefWith } = useQuery();
  if (isDegraded)
    return (
      <Empty title="The knowledge base could not be searched.">
        The board's copy has no match. Try again when it is back.
      </Empty>
    );
  if (isPastTheEnd)
    return (
      <Empty title="The matches end before this page.">
        Go to <a href={hrefWith({})}>the first page</a>.
      </Empty>
    );
  if (isFiltered)
    return (
      <Empty title="No match with these filters.">
        <a href={hrefWith({ kind: undefined, exact: undefined, fixed: undefined })}>Search without them</a>
      </Empty>
    );
  return <Empty title="No match.">Try fewer words, or an error code alone.</Empty>;
}
