// Holds on to a task as it was when a dialog opened. The server refuses a decision on a task that has changed
// since, and says what it has become. Only then does a second try apply to the new state.
import { useState } from "preact/hooks";
import type { SeenFields } from "../../../../../work/tasks/operations/as-seen.ts";
import type { ApiError } from "../../data/api.ts";
import type { DialogButtonProps } from "../../parts/forms.tsx";

interface Seen<Task> {
  opened: Task;
  /** The fields that a refusal has shown to be different now. */
  since: SeenFields;
  /** `opened`, with `since`. */
  seen: Task;
  /** For the `DialogButton`. */
  tracking: Pick<DialogButtonProps, "onOpen" | "onRefused">;
}

export function useSeen<Task extends SeenFields>(task: Task): Seen<Task> {
  const [{ opened, since }, setState] = useState<Pick<Seen<Task>, "opened" | "since">>({
    opened: task,
    since: {},
  });
  return {
    opened,
    since,
    seen: { ...opened, ...since },
    tracking: {
      onOpen: () => setState({ opened: task, since: {} }),
      onRefused: ({ now }: ApiError & { now?: SeenFields }) =>
        setState({ opened, since: { ...since, ...now } }),
    },
  };
}
