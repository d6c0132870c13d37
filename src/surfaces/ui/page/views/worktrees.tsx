// What `waysign worktrees` shows: the order in which to merge, and each worktree's state.
import type { JSX } from "preact";
import { nameOf, type WorktreeView } from "../../../../work/worktrees/views.ts";
import {
  conflictingFiles,
  leftOutOfOrder,
  mergeSteps,
  ORDER_RULE,
  openTasksFirst,
  testVerdict,
} from "../../../../work/worktrees/wording.ts";
import type { Result } from "../data/api.ts";
import { useRequest } from "../data/hooks.ts";
import { hrefOf } from "../data/links.ts";
import { Empty, Panel, Table, View } from "../parts/layout.tsx";
import { Loaded } from "../parts/request-state.tsx";
import { Age, Badge, linksTo, type Tone } from "../parts/text.tsx";

const COLUMNS = ["Branch", "Base", "Ahead", "Behind", "Uncommitted", "Conflicts", "Tests", "Tasks"];
const TEST_TONES: Record<ReturnType<typeof testVerdict>, Tone> = {
  failed: "bad",
  outdated: "warn",
  passed: "good",
  unknown: "plain",
};
const TASKS_LINKED_MAX = 4;

export function Worktrees(): JSX.Element {
  const request = useRequest("worktrees", {});
  const { value, reload } = request;
  return (
    <View
      title="Worktrees"
      note={
        value && (
          <>
            As read <Age at={value.at} />
          </>
        )
      }
      actions={
        <button type="button" onClick={reload}>
          Read them again
        </button>
      }
    >
      <Loaded request={request} slowBecause="Every worktree is read, and compared with the others.">
        {(overview) => (
          <>
            <MergeOrder overview={overview} />
            <Panel title="Each worktree">
              <Table columns={COLUMNS} rows={overview.worktrees.map(rowOf)} />
            </Panel>
          </>
        )}
      </Loaded>
    </View>
  );
}

function MergeOrder({ overview }: { overview: Result<"worktrees"> }): JSX.Element {
  const [steps, leftOut] = [mergeSteps(overview), leftOutOfOrder(overview)];
  return (
    <Panel title="Order of merging" note={ORDER_RULE}>
      {steps.length === 0 && (
        <Empty title="There is nothing to merge.">
          A worktree appears here once it has a commit that its base branch lacks.
        </Empty>
      )}
      <ol class="lines steps">
        {steps.map(({ view, isReady, doubt, reasons }) => (
          <li key={view.path}>
            <div class="row">
              <b>{nameOf(view)}</b>
              <Badge tone={isReady ? "good" : "warn"}>{isReady ? "ready" : "not ready"}</Badge>
              <span class="note">{doubt}</span>
            </div>
            <p class="note">{reasons.join(" ")}</p>
          </li>
        ))}
      </ol>
      {leftOut.length > 0 && <p class="padded note">{leftOut.join(" ")}</p>}
    </Panel>
  );
}

function rowOf(view: WorktreeView) {
  const { path, branch, base, ahead, behind, dirty, last_check: run } = view;
  const [tests, tasks] = [run && testVerdict(run), openTasksFirst(view)];
  return [
    <b key={path} title={path}>
      {branch ?? `${nameOf(view)} (detached)`}
    </b>,
    ...[base, ahead, behind, dirty, conflictingFiles(view)],
    tests && <Badge tone={TEST_TONES[tests]}>{tests}</Badge>,
    tasks.length > 0 && (
      <span>
        {linksTo(tasks.slice(0, TASKS_LINKED_MAX), hrefOf.task)}
        {tasks.length > TASKS_LINKED_MAX && ` and ${tasks.length - TASKS_LINKED_MAX} more`}
      </span>
    ),
  ];
}
