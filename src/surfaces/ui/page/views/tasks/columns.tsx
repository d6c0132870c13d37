// The board's tasks, in a column for each status, with a filter that is kept in the address.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { DEFAULT_PRIORITY, PRIORITIES, type TaskStatus } from "../../../../../../coord/tasks/task.ts";
import { LIST_ROWS_MAX } from "../../../../../fixes/limits.ts";
import { TITLE_CHARS_MAX } from "../../../../../work/tasks/limits.ts";
import type { BoardSnapshot } from "../../../server/live.ts";
import { byName } from "../../data/agents.ts";
import type { Result } from "../../data/api.ts";
import { useQuery, useRequest } from "../../data/hooks.ts";
import { hrefOf } from "../../data/links.ts";
import { useLive } from "../../data/live.tsx";
import { Empty, Panel } from "../../parts/layout.tsx";
import { useRemembered } from "../../parts/paging.tsx";
import { ErrorNotice, Loading } from "../../parts/request-state.tsx";
import { Age, Badge } from "../../parts/text.tsx";
import { STATUS_NAMES } from "./status.ts";

type Columns = Result<"task/columns">;
type Card = Columns["todo"]["tasks"][number];

const STATUSES = Object.keys(STATUS_NAMES) as TaskStatus[];
const SHOWN = { atFirst: 6, more: 100 };

export function TaskColumns({ snapshot: { versions, tasks } }: { snapshot: BoardSnapshot }): JSX.Element {
  const { task: words, priority, agent } = useQuery().query;
  const filter = { search: words?.trim() || undefined, priority, agent };
  const isFiltered = Object.values(filter).some(Boolean);
  const limits = {
    todo: useLimit("todo"),
    doing: useLimit("doing"),
    blocked: useLimit("blocked"),
    done: useLimit("done"),
  };
  const limit = {
    todo: limits.todo.value,
    doing: limits.doing.value,
    blocked: limits.blocked.value,
    done: limits.done.value,
  };
  const { value, error, reload } = useRequest("task/columns", { ...filter, limit }, versions.tasks);
  const columns = useLatest(value);
  const isEmpty = value && !isFiltered && STATUSES.every((status) => value[status].total === 0);
  const isToldAbove = useLive().streamError?.code === error?.code;
  const agents = tasks.flatMap(({ holder, blocked_agent: blocked }) => holder ?? blocked ?? []);
  return (
    <Panel title="Tasks" actions={!isEmpty && <Filter agents={agents} />}>
      {!isToldAbove && <ErrorNotice error={error} retry={reload} />}
      {!columns && !error && <Loading />}
      {isEmpty ? (
        <Empty title="There are no tasks.">
          Add one above, or bring in a plan with <code>waysign task import plan.md</code>.
        </Empty>
      ) : (
        columns && (
          <div class="columns">
            {STATUSES.map((status) => (
              <Column key={status} name={STATUS_NAMES[status]} {...columns[status]} limit={limits[status]} />
            ))}
          </div>
        )
      )}
    </Panel>
  );
}

/** The columns stay as they were until those of a new filter have come, so that the page does not jump. */
function useLatest(columns: Columns | undefined): Columns | undefined {
  const [latest] = useState<{ columns?: Columns }>({});
  latest.columns = columns ?? latest.columns;
  return latest.columns;
}

interface Limit {
  value: number;
  set(value: number): void;
}

function useLimit(status: TaskStatus): Limit {
  const [value, set] = useRemembered(status);
  return { value: value || SHOWN.atFirst, set };
}

function Filter({ agents }: { agents: string[] }): JSX.Element {
  const { query, go } = useQuery();
  const control = (name: string) => ({
    value: query[name] ?? "",
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
      go({ [name]: currentTarget.value }, true),
  });
  const names = [...new Set([...agents, query.agent ?? ""])].filter(Boolean).sort(byName);
  return (
    <search class="row filter">
      <input
        type="search"
        class="grow"
        aria-label="Filter the tasks"
        placeholder="Filter by words or id"
        maxLength={TITLE_CHARS_MAX}
        {...control("task")}
      />
      <select aria-label="Of this agent" {...control("agent")}>
        <option value="">Any agent</option>
        {names.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <select aria-label="Of this priority" {...control("priority")}>
        <option value="">Any priority</option>
        {PRIORITIES.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </search>
  );
}

function Column({
  name,
  total,
  tasks,
  limit,
}: Columns["todo"] & { name: string; limit: Limit }): JSX.Element {
  const more = Math.min(SHOWN.more, Math.min(total, LIST_ROWS_MAX) - tasks.length);
  return (
    <section aria-label={name}>
      <h3>
        {name} <span class="note">{total}</span>
      </h3>
      <ul class="bare">
        {tasks.map((task) => (
          <TaskCard key={task.id} task={task} />
        ))}
      </ul>
      <div class="row more">
        {more > 0 && (
          <button type="button" class="small" onClick={() => limit.set(tasks.length + more)}>
            Show {more} more
          </button>
        )}
        {tasks.length > SHOWN.atFirst && (
          <button type="button" class="small" onClick={() => limit.set(SHOWN.atFirst)}>
            Show fewer
          </button>
        )}
      </div>
    </section>
  );
}

function TaskCard({ task }: { task: Card }): JSX.Element {
  const { id, title, status, priority, cancelled, set } = task;
  const remark = remarkOn(task);
  return (
    <li>
      <a class={cancelled ? "task" : `task ${status}`} href={hrefOf.task(id)}>
        <span class="row apart">
          <span class="id">{id}</span>
          {status !== "done" && priority !== DEFAULT_PRIORITY && <Badge>{priority}</Badge>}
          {cancelled && <Badge>cancelled</Badge>}
          {status === "done" && set && (
            <span class="note">
              <Age at={set.at} />
            </span>
          )}
        </span>
        <span class="brief" dir="auto" title={title}>
          {title}
        </span>
        {remark && (
          <span class={status === "blocked" ? "brief note" : "clip note"} title={remark}>
            {remark}
          </span>
        )}
      </a>
    </li>
  );
}

function remarkOn({ status, holder, waits_for: awaited, set }: Card): string | undefined {
  if (status === "blocked") return set ? `${set.by}: ${set.reason}` : undefined;
  if (status === "done") return set?.by;
  return holder ?? (awaited.length > 0 ? `waits for ${awaited.join(", ")}` : undefined);
}
