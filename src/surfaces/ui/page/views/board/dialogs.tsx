// The dialogs by which a person changes the board: add a task, send mail, release a stale claim.
import type { JSX } from "preact";
import { DEFAULT_PRIORITY, PRIORITIES } from "../../../../../../coord/tasks/task.ts";
import { listed } from "../../../../../core/text/text.ts";
import type { BoardSnapshot } from "../../../server/live.ts";
import { DialogButton, Field } from "../../parts/forms.tsx";

export function AddTask(): JSX.Element {
  return (
    <DialogButton
      label="Add a task"
      buttonClass="primary"
      title="Add a task"
      confirm="Add"
      submit={(field, run) => {
        const details = {
          description: field("description"),
          priority: field("priority"),
          after: field("after").match(/[^\s,]+/g) ?? [],
        };
        return run("task/add", { title: field("title"), ...details }, ({ task }) => `Added ${task.id}.`);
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

export function SendMail({ agents }: Pick<BoardSnapshot, "agents">): JSX.Element {
  return (
    <DialogButton
      label="Send mail"
      title="Send mail"
      confirm="Send"
      submit={(field, run) =>
        run("send", { to: field("to"), text: field("text") }, ({ recipients }) => {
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
      buttonClass="small"
      title={`Release ${task}`}
      confirm="Release"
      submit={(field, run) =>
        run("release", { task, reason: field("reason"), stale: true }, () => `${task} is free again.`)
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
