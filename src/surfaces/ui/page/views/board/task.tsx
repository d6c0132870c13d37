import type { JSX } from "preact";
import type { Result } from "../../data/api.ts";
import { useRequest } from "../../data/hooks.ts";
import { hrefOf } from "../../data/links.ts";
import { useLive } from "../../data/live.tsx";
import { Panel, Table, View } from "../../parts/layout.tsx";
import { Markdown } from "../../parts/markdown.tsx";
import { Paged } from "../../parts/paging.tsx";
import { Loaded } from "../../parts/request-state.tsx";
import { Age, DetailList, linksTo } from "../../parts/text.tsx";
import { ReleaseClaim } from "./dialogs.tsx";
import { STATUS_NAMES } from "./tasks.tsx";
import { isStaleOrGone } from "./worktrees.ts";

export function Task({ id }: { id: string }): JSX.Element {
  const { snapshot } = useLive();
  const request = useRequest(
    "task/show",
    { task: id },
    JSON.stringify(snapshot?.tasks.find((task) => task.id === id)),
  );
  const task = request.value?.task;
  const holder = snapshot?.agents.find(({ name }) => name === task?.holder);
  const release = task && holder && isStaleOrGone(holder) && (
    <ReleaseClaim task={task.id} holder={holder.name} />
  );
  return (
    <View title={task?.title ?? id} note={task?.id} actions={release}>
      <Loaded request={request}>{(shown) => <Details {...shown} />}</Loaded>
    </View>
  );
}

function Details({ task, log }: Result<"task/show">): JSX.Element {
  const details = {
    Status: task.cancelled ? "Cancelled" : STATUS_NAMES[task.status],
    Holder: task.holder,
    Priority: task.priority,
    Issue: task.issue,
    Prerequisites: linksTo(task.after, hrefOf.task),
    "Still waits for": linksTo(task.waits_for, hrefOf.task),
    "Needed by": linksTo(task.before, hrefOf.task),
  };
  const rowOf = ({ at, agent, kind, to, reason }: (typeof log)[number]) => [
    <Age key="at" at={at} />,
    agent,
    `${kind}: ${STATUS_NAMES[to]}`,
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
