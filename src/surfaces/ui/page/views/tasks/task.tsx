import type { JSX } from "preact";
import { isStaleOrGone } from "../../data/agents.ts";
import type { Result } from "../../data/api.ts";
import { useRequest } from "../../data/hooks.ts";
import { hrefOf } from "../../data/links.ts";
import { useLive } from "../../data/live.tsx";
import { Panel, Table, View } from "../../parts/layout.tsx";
import { Markdown } from "../../parts/markdown.tsx";
import { Paged } from "../../parts/paging.tsx";
import { Loaded } from "../../parts/request-state.tsx";
import { Age, DetailList, linksTo } from "../../parts/text.tsx";
import { SendMail } from "../mail/send.tsx";
import { AssignTask, CancelTask, ReleaseClaim, ReopenTask } from "./dialogs.tsx";
import { EditTask } from "./edit.tsx";
import { STATUS_NAMES, statusName } from "./status.ts";

export function Task({ id }: { id: string }): JSX.Element {
  const request = useRequest("task/show", { task: id }, useLive().snapshot?.versions.tasks);
  const task = request.value?.task;
  return (
    <View title={task?.title ?? id} note={task?.id} actions={task && <Controls key={task.id} task={task} />}>
      <Loaded request={request}>{(shown) => <Details {...shown} />}</Loaded>
    </View>
  );
}

function Controls({ task }: Pick<Result<"task/show">, "task">): JSX.Element {
  const holder = useLive().snapshot?.agents.find(({ name }) => name === task.holder);
  const isOpen = task.status !== "done";
  return (
    <>
      {holder && isStaleOrGone(holder) && <ReleaseClaim task={task} />}
      {holder && <SendMail label="Mail the holder" to={holder.name} />}
      {(task.status === "blocked" || !isOpen) && <ReopenTask task={task} />}
      {isOpen && <CancelTask task={task} dependents={task.before} />}
      <EditTask task={task} />
      {isOpen && <AssignTask task={task} />}
    </>
  );
}

function Details({ task, log }: Result<"task/show">): JSX.Element {
  const block =
    task.status === "blocked" && log.findLast(({ kind, to }) => kind === "updated" && to === "blocked");
  const details = {
    Status: statusName(task),
    Holder: task.holder,
    "Blocked for": block && `${block.agent}: ${block.reason}`,
    Priority: task.priority,
    Issue: task.issue,
    Prerequisites: linksTo(task.after, hrefOf.task),
    "Still waits for": linksTo(task.waits_for, hrefOf.task),
    "Needed by": linksTo(task.before, hrefOf.task),
  };
  const rowOf = ({ at, agent, kind, to, reason }: (typeof log)[number]) => [
    <Age key="at" at={at} />,
    agent,
    ["edited", "refused", "cancelled"].includes(kind) ? kind : `${kind}: ${STATUS_NAMES[to]}`,
    reason !== kind && reason,
  ];
  return (
    <>
      <div class="panel padded stack">
        <DetailList details={details} />
        {task.description && <Markdown text={task.description} />}
      </div>
      <Panel title="Log">
        <Paged of="the log" items={log.toReversed()}>
          {(shown) => <Table columns={["When", "Agent", "Change", "Reason"]} rows={shown.map(rowOf)} />}
        </Paged>
      </Panel>
    </>
  );
}
