// What a person does on the board.
import type { JSX } from "preact";
import { DEFAULT_PRIORITY, PRIORITIES } from "../../../../../../coord/tasks/task.ts";
import { listed } from "../../../../../core/text/text.ts";
import type { Picture } from "../../../server/live.ts";
import { DialogButton, Field } from "../../parts/forms.tsx";

export function AddTask(): JSX.Element {
  return (
    <DialogButton
      label="Add a task"
      look="primary"
      title="Add a task"
      confirm="Add"
      submit={(typed, run) => {
        const details = {
          description: typed("description"),
          priority: typed("priority"),
          after: typed("after").match(/[^\s,]+/g) ?? [],
        };
        return run("task/add", { title: typed("title"), ...details }, ({ task }) => `Added ${task.id}.`);
      }}
    >
      <Field label="Title">
        <input name="title" required />
      </Field>
      <Field label="Description">
        <textarea name="description" rows={4} />
      </Field>
      <div class="pair">
        <Field label="Priority">
          <select name="priority">
            {PRIORITIES.map((name) => (
              <option key={name} selected={name === DEFAULT_PRIORITY}>
                {name}
              </option>
            ))}
          </select>
        </Field>
        <Field label="After these tasks">
          <input name="after" placeholder="T-001, T-002" />
        </Field>
      </div>
    </DialogButton>
  );
}

export function SendMail({ agents }: Pick<Picture, "agents">): JSX.Element {
  return (
    <DialogButton
      label="Send mail"
      title="Send mail"
      confirm="Send"
      submit={(typed, run) =>
        run("send", { to: typed("to"), text: typed("text") }, ({ recipients }) => {
          const reached = recipients.filter(({ delivered }) => delivered).map(({ name }) => name);
          return `Sent to ${listed(reached)}.`;
        })
      }
    >
      <Field label="To">
        <select name="to">
          <option value="all">All live agents</option>
          {agents
            .map(({ name }) => name)
            .sort()
            .map((name) => (
              <option key={name}>{name}</option>
            ))}
        </select>
      </Field>
      <Field label="Message">
        <textarea name="text" rows={4} required />
      </Field>
      <p class="note">An agent gets it with its next tool call.</p>
    </DialogButton>
  );
}

export function ReleaseClaim({ task, holder }: { task: string; holder: string }): JSX.Element {
  return (
    <DialogButton
      label={`Release ${task}`}
      look="small"
      title={`Release ${task}`}
      confirm="Release"
      submit={(typed, run) =>
        run("release", { task, reason: typed("reason"), stale: true }, () => `${task} is free again.`)
      }
    >
      <p>
        Any agent can then claim it. If <b>{holder}</b> comes back, it is told to stop.
      </p>
      <Field label="Why, for whoever takes it next">
        <input name="reason" required defaultValue={`${holder} went silent`} />
      </Field>
    </DialogButton>
  );
}
