// The operations by which a person leads, by their route under /api.

import { brief } from "../../../recall/brief/operations.ts";
import { mute } from "../../../recall/notices/operations.ts";
import { assign } from "../../../work/leading/assign.ts";
import { inbox, send } from "../../../work/mail/operations.ts";
import { conflicts } from "../../../work/radar/operations.ts";
import { status } from "../../../work/status/operations.ts";
import { asSeen } from "../../../work/tasks/operations/as-seen.ts";
import { taskList, taskShow } from "../../../work/tasks/operations/read.ts";
import { release, taskCancel, taskUpdate } from "../../../work/tasks/operations/status-changes.ts";
import { taskAdd, taskEdit } from "../../../work/tasks/operations/write.ts";
import { timeline } from "../../../work/timeline/operations.ts";
import { worktrees } from "../../../work/worktrees/operations.ts";
import { mailList, mailRead } from "./mailbox.ts";
import { taskColumns } from "./task-columns.ts";

export const BOARD_OPERATIONS = {
  ...{ status, timeline, conflicts, worktrees, brief, mute },
  ...{ send, inbox, "mail/list": mailList, "mail/read": mailRead },
  ...{ "task/add": taskAdd, "task/list": taskList, "task/show": taskShow, "task/columns": taskColumns },
  ...{ "task/edit": asSeen(taskEdit), "task/update": asSeen(taskUpdate), "task/cancel": asSeen(taskCancel) },
  ...{ assign: asSeen(assign), release: asSeen(release) },
};
