// The dialogs that change who holds a task, or its status.
import type { JSX } from "preact";
import { PRIORITIES } from "../../../../../../coord/tasks/task.ts";
import { listed } from "../../../../../core/text/text.ts";
import { deliveryNote } from "../../../../../work/mail/outcome.ts";
import type { TaskView } from "../../../../../work/tasks/views.ts";
import type { Result } from "../../data/api.ts";
import { useRequest } from "../../data/hooks.ts";
import { AgentChoice } from "../../parts/agent-choice.tsx";
import { Choices, DialogButton, Field } from "../../parts/forms.tsx";
import { ErrorNotice, Warnings } from "../../parts/request-state.tsx";
import { useSeen } from "./seen.ts";

interface TaskProps {
  task: TaskView;
}

/** What every decision here rests on. */
const stateOf = ({ status, holder }: TaskView) => ({ status, holder });

function assignedText({ task, recipient }: Result<"assign">): string {
  const waits = task.waits_for.length > 0 && `It still waits for ${listed(task.waits_for)}.`;
  return [`${task.holder} holds ${task.id}.`, recipient && deliveryNote(recipient), waits]
    .filter(Boolean)
    .join(" ");
}

export function AssignTask({ task }: TaskProps): JSX.Element {
  const { seen, tracking } = useSeen(task);
  return (
    <DialogButton
      {...tracking}
      label="Assign"
      buttonClass="primary"
      title={`Assign ${task.id}`}
      confirm="Assign"
      submit={(field, run) => {
        const input = {
          task: task.id,
          name: field("agent"),
          force: seen.holder !== null,
          seen: stateOf(seen),
        };
        return run("assign", input, assignedText);
      }}
    >
      <Field label="To">
        <AgentChoice name="agent" only={({ name, state }) => state !== "gone" && name !== seen.holder} />
      </Field>
      <HolderWarning holder={seen.holder} />
    </DialogButton>
  );
}

export function AssignToAgent({ agent }: { agent: string }): JSX.Element {
  return (
    <DialogButton
      label="Assign a task"
      buttonClass="link"
      title={`Assign a task to ${agent}`}
      confirm="Assign"
      submit={(field, run) => run("assign", { task: field("task"), name: agent }, assignedText)}
    >
      <ReadyTasks />
    </DialogButton>
  );
}

function ReadyTasks(): JSX.Element {
  const { value, error, reload } = useRequest("task/list", { ready: true });
  const ready = value?.tasks.toSorted(
    (a, b) => PRIORITIES.indexOf(a.priority) - PRIORITIES.indexOf(b.priority),
  );
  const titles = new Map(ready?.map(({ id, title }) => [id, title]));
  return (
    <>
      <Field label="A task that is ready">
        <Choices name="task" choices={[...titles.keys()]} labelOf={(id) => `${id} ${titles.get(id)}`} />
      </Field>
      {ready?.length === 0 && <p class="note">No task is ready.</p>}
      <ErrorNotice error={error} retry={reload} />
    </>
  );
}

export function ReleaseClaim({ task, buttonClass }: TaskProps & { buttonClass?: string }): JSX.Element {
  const { opened, seen, tracking } = useSeen(task);
  return (
    <DialogButton
      {...tracking}
      label={`Release ${task.id}`}
      buttonClass={buttonClass}
      title={`Release ${task.id}`}
      confirm="Release"
      submit={(field, run) => {
        const input = { task: task.id, reason: field("reason"), stale: true, seen: stateOf(seen) };
        return run("release", input, () => `${task.id} is free again.`);
      }}
    >
      <p>
        Any agent can then claim it. If <b>{seen.holder}</b> comes back, it is told to stop.
      </p>
      <Field label="Why, for whoever takes it next">
        <input name="reason" required defaultValue={`${opened.holder} went silent`} />
      </Field>
    </DialogButton>
  );
}

/** Puts a blocked, finished or cancelled task back among those to do. */
export function ReopenTask({ task }: TaskProps): JSX.Element {
  const { opened, tracking } = useSeen(task);
  const verbOf = ({ status }: TaskView): string => (status === "blocked" ? "Unblock" : "Reopen");
  return (
    <DialogButton
      {...tracking}
      label={verbOf(task)}
      title={`${verbOf(opened)} ${task.id}`}
      confirm={verbOf(opened)}
      submit={(field, run) => {
        // A second try must not undo what the refusal was about, such as that an agent has finished the task.
        const input = {
          task: task.id,
          status: "todo",
          reason: field("reason"),
          seen: stateOf(opened),
        } as const;
        return run("task/update", input, () => `${task.id} is to do again.`);
      }}
    >
      <Field label="What has changed, for whoever takes it next">
        <input name="reason" required />
      </Field>
    </DialogButton>
  );
}

export function CancelTask({ task, dependents }: TaskProps & { dependents: string[] }): JSX.Element {
  const { seen, tracking } = useSeen(task);
  return (
    <DialogButton
      {...tracking}
      label="Cancel the task"
      title={`Cancel ${task.id}`}
      confirm="Cancel the task"
      dismiss="Keep it"
      isDangerous
      submit={(field, run) => {
        const why = { reason: field("reason") || undefined, force: seen.holder !== null };
        return run(
          "task/cancel",
          { task: task.id, ...why, seen: stateOf(seen) },
          () => `${task.id} is cancelled.`,
        );
      }}
    >
      <p>Nobody is to do it. It can be reopened.</p>
      {dependents.length > 0 && <p>It then no longer holds up {listed(dependents)}.</p>}
      <HolderWarning holder={seen.holder} />
      <Field label="Why, if you like">
        <input name="reason" />
      </Field>
    </DialogButton>
  );
}

function HolderWarning({ holder }: Pick<TaskView, "holder">): JSX.Element {
  return <Warnings texts={holder ? [`${holder} holds it now, and is told to stop.`] : []} />;
}
