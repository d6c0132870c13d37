// The dialogs that add a task and edit its fields.
import type { JSX } from "preact";
import { DEFAULT_PRIORITY, PRIORITIES } from "../../../../../../coord/tasks/task.ts";
import type { Result } from "../../data/api.ts";
import { Choices, DialogButton, Field, type FieldReader } from "../../parts/forms.tsx";
import { useSeen } from "./seen.ts";

const TEXT_FIELDS = ["title", "description", "priority", "issue"] as const;

type Task = Result<"task/show">["task"];
type Fields = Pick<Task, (typeof TEXT_FIELDS)[number] | "after">;

const NEW_TASK: Fields = { title: "", description: "", priority: DEFAULT_PRIORITY, issue: null, after: [] };

const prerequisitesIn = (field: FieldReader): string[] => field("after").match(/[^\s,]+/g) ?? [];

export function AddTask(): JSX.Element {
  return (
    <DialogButton
      label="Add a task"
      buttonClass="primary"
      title="Add a task"
      confirm="Add"
      submit={(field, run) => {
        const texts = Object.fromEntries(TEXT_FIELDS.map((name) => [name, field(name)]));
        const input = { ...texts, title: field("title"), after: prerequisitesIn(field) };
        return run("task/add", input, ({ task }) => `Added ${task.id}.`);
      }}
    >
      <TaskFields task={NEW_TASK} />
    </DialogButton>
  );
}

/** Only what the person has changed is sent, so that an agent's edit of another field stays. */
export function EditTask({ task }: { task: Task }): JSX.Element {
  const { opened, since, seen, tracking } = useSeen(task);
  return (
    <DialogButton
      {...tracking}
      label="Edit"
      title={`Edit ${task.id}`}
      confirm="Save"
      submit={async (field, run) => {
        const edited = TEXT_FIELDS.filter((name) => field(name) !== (opened[name] ?? "").trim());
        const typed = prerequisitesIn(field);
        const after = typed.filter((id) => !opened.after.includes(id));
        // The same task may be written as 4, T-4 or T-004.
        const dropped = opened.after.filter((id) => !typed.some((other) => numberOf(other) === numberOf(id)));
        if (edited.length + after.length + dropped.length === 0) return true;
        const input = {
          ...Object.fromEntries(edited.map((name) => [name, field(name)])),
          ...{ task: task.id, after, not_after: dropped },
          seen: Object.fromEntries(edited.map((name) => [name, seen[name]])),
        };
        return run("task/edit", input, () => `${task.id} is saved.`);
      }}
    >
      <TaskFields task={opened} />
      {Object.entries(since).map(([name, value]) => (
        <div key={name} class="aside stack tight">
          <b>Saving would replace this {name}</b>
          <p class="words">{value || "None"}</p>
        </div>
      ))}
    </DialogButton>
  );
}

const numberOf = (id: string): number => Number(id.replace(/\D/g, ""));

function TaskFields({ task: { title, description, priority, issue, after } }: { task: Fields }): JSX.Element {
  return (
    <>
      <Field label="Title">
        <input name="title" required defaultValue={title} />
      </Field>
      <Field label="Description">
        <textarea name="description" rows={6} defaultValue={description} />
      </Field>
      <div class="pair">
        <Field label="Priority">
          <Choices name="priority" choices={PRIORITIES} chosen={priority} />
        </Field>
        <Field label="After these tasks">
          <input name="after" placeholder="T-001, T-002" defaultValue={after.join(", ")} />
        </Field>
      </div>
      <Field label="Issue">
        <input name="issue" placeholder="#123, or an address" defaultValue={issue ?? ""} />
      </Field>
    </>
  );
}
