// Lets a board wait for a change of its project's fixes or tasks, so that it need not poll.
import * as z from "zod/mini";
import { Waker } from "../../core/time/waker.ts";
import { GLOBAL_SCOPE } from "../../core/workspace/project-names.ts";
import { defineCall } from "../calls/define-call.ts";
import * as field from "../calls/fields.ts";
import { queryRow } from "../drivers/database.ts";
import { AWAIT_CHANGE_MS } from "../limits.ts";
import type { ChangeNumbers } from "../model/sync.ts";

const NUMBERS = `SELECT
  coalesce((SELECT change_number FROM projects WHERE id = $1), 0) AS project,
  (SELECT change_number FROM projects WHERE id = $2) AS global,
  coalesce((SELECT announced_number FROM task_lists WHERE project_id = $1), 0) AS tasks`;

/**
 * Answers with the latest change numbers as soon as one differs from `seen`, or after `AWAIT_CHANGE_MS`. A number
 * that `seen` lacks is not waited for. Where the database cannot notify, it answers at once, and the caller's own
 * pause makes that a slow poll.
 */
export const awaitChangeCall = defineCall({
  name: "awaitChange",
  needs: "read",
  input: z.object({
    projectId: field.name,
    seen: z.partial(
      z.object({ project: field.wholeNumber, global: field.wholeNumber, tasks: field.wholeNumber }),
    ),
  }),
  async run({ db }, { projectId, seen }): Promise<ChangeNumbers> {
    const waker = new Waker();
    const endMs = performance.now() + AWAIT_CHANGE_MS;
    // Listening begins before the first look, so that no change can fall between the two.
    const subscription = await db.notifications?.subscribe([projectId, GLOBAL_SCOPE], waker.wake);
    try {
      for (;;) {
        const latest = await queryRow<ChangeNumbers>(db, NUMBERS, [projectId, GLOBAL_SCOPE]);
        const hasChanged = Object.entries(seen).some(
          ([name, number]) => latest[name as keyof ChangeNumbers] !== number,
        );
        if (hasChanged || !subscription?.isOpen()) return latest;
        const wasWoken = await waker.wait(endMs - performance.now());
        if (!wasWoken || !subscription.isOpen()) return latest;
      }
    } finally {
      subscription?.end();
    }
  },
});
