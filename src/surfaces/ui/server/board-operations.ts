// The operations behind the Board view and the views that it links to, by their route under /api.

import { inbox, send } from "../../../work/mail/operations.ts";
import { conflicts } from "../../../work/radar/operations.ts";
import { status } from "../../../work/status/operations.ts";
import { taskList, taskShow } from "../../../work/tasks/operations/read.ts";
import { release } from "../../../work/tasks/operations/status-changes.ts";
import { taskAdd } from "../../../work/tasks/operations/write.ts";
import { timeline } from "../../../work/timeline/operations.ts";

export const BOARD_OPERATIONS = {
  ...{ status, timeline, conflicts, send, inbox, release },
  ...{ "task/add": taskAdd, "task/list": taskList, "task/show": taskShow },
};
