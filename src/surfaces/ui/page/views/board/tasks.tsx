import type { JSX } from "preact";
import { DEFAULT_PRIORITY, PRIORITIES } from "../../../../../../coord/tasks/task.ts";
import type { BoardSnapshot } from "../../../server/live.ts";
import { useRequest } from "../../data/hooks.ts";
import { hrefOf } from "../../data/links.ts";
import { Empty, Panel } from "../../parts/layout.tsx";
import { Paged } from "../../parts/paging.tsx";
import { Badge } from "../../parts/text.tsx";

type Task = BoardSnapshot["tasks"][number];

export const STATUS_NAMES: Record<Task["status"], string> = {
  todo: "To do",
  doing: "Doing",
  blocked: "Blocked",
  done: "Done",
};
const SHOWN = 5;

const rankOf = ({ priority }: Task): number => PRIORITIES.indexOf(priority);

export function Tasks({ snapshot: { tasks, done } }: { snapshot: BoardSnapshot }): JSX.Element {
  const finished =
    useRequest("task/list", done > 0 ? { status: ["done"] } : null, done).value?.tasks.toReversed() ?? [];
  const open = tasks.toSorted((first, second) => rankOf(first) - rankOf(second));
  const withStatus = (status: string): Task[] =>
    status === "done" ? finished : open.filter((task) => task.status === status);
  return (
    <Panel title="Tasks">
      {tasks.length + done === 0 ? (
        <Empty title="There are no tasks.">
          Add one above, or bring in a plan with <code>waysign task import plan.md</code>.
        </Empty>
      ) : (
        <div class="columns">
          {Object.entries(STATUS_NAMES).map(([status, name]) => (
            <Column key={status} name={name} tasks={withStatus(status)} />
          ))}
        </div>
      )}
    </Panel>
  );
}

function Column({ name, tasks }: { name: string; tasks: Task[] }): JSX.Element {
  return (
    <section aria-label={name}>
      <h3>
        {name} <span class="note">{tasks.length}</span>
      </h3>
      <Paged of={name} items={tasks} limit={SHOWN}>
        {(shown) => (
          <ul class="bare">
            {shown.map((task) => (
              <TaskCard key={task.id} task={task} />
            ))}
          </ul>
        )}
      </Paged>
    </section>
  );
}

function TaskCard({ task }: { task: Task }): JSX.Element {
  const { id, title, status, priority, holder, waits_for: awaited, reason, cancelled } = task;
  const remark = reason ?? holder ?? (awaited.length > 0 && `waits for ${awaited.join(", ")}`);
  return (
    <li>
      <a class={`task ${status}`} href={hrefOf.task(id)}>
        <span class="row apart">
          <span class="id">{id}</span>
          {status !== "done" && priority !== DEFAULT_PRIORITY && <Badge>{priority}</Badge>}
          {cancelled && <Badge>cancelled</Badge>}
        </span>
        <span class="brief" dir="auto" title={title}>
          {title}
        </span>
        {remark && (
          <span class="clip note" title={remark}>
            {remark}
          </span>
        )}
      </a>
    </li>
  );
}
