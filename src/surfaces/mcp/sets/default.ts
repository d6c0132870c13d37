import { feedback, fix } from "../../../fixes/operations/fix-and-feedback.ts";
import { show } from "../../../fixes/operations/show-and-list.ts";
import { renderFailure, renderFixed, renderVoted } from "../../../fixes/render/fixes.ts";
import { recall } from "../../../recall/operations/recall.ts";
import { search } from "../../../recall/operations/search.ts";
import { type FollowUpCalls, renderPacket } from "../../../recall/render.ts";
import { renderSearch } from "../../../recall/render-search.ts";
import { inbox, send } from "../../../work/mail/operations.ts";
import { renderInbox, renderSent } from "../../../work/mail/render.ts";
import { post } from "../../../work/posts/operations.ts";
import { renderPosted } from "../../../work/posts/render.ts";
import { reserve, unreserve } from "../../../work/reservations/operations.ts";
import { renderReserved, renderUnreserved } from "../../../work/reservations/render.ts";
import { status } from "../../../work/status/operations.ts";
import { renderStatus } from "../../../work/status/render.ts";
import { claim } from "../../../work/tasks/operations/claim.ts";
import { taskList } from "../../../work/tasks/operations/read.ts";
import { done, release } from "../../../work/tasks/operations/status-changes.ts";
import { taskAdd } from "../../../work/tasks/operations/write.ts";
import {
  renderAdded,
  renderClaim,
  renderDone,
  renderStatusChange,
  taskTable,
} from "../../../work/tasks/render.ts";
import { type McpTool, toolFor } from "../tool.ts";

const STATUS_LINES = 40;
const MESSAGES_PER_CALL = 5;

const TOOL_CALLS: FollowUpCalls = {
  fix: (fingerprint) => `the fix tool, with fingerprint ${fingerprint}`,
  feedback: (fixId, version) => `Tell the feedback tool, with fix ${fixId} and version ${version}`,
};

export const tools: readonly McpTool[] = [
  toolFor(status, {
    effect: "reads",
    render: (board) => renderStatus(board, { lines: STATUS_LINES, reader: "agent" }),
  }),
  toolFor(taskList, {
    effect: "reads",
    omit: ["holder", "priority"],
    defaults: { status: ["todo", "doing", "blocked"] },
    render: ({ tasks }) => taskTable(tasks),
  }),
  toolFor(taskAdd, { effect: "adds", omit: ["issue"], render: renderAdded }),
  toolFor(claim, { effect: "adds", omit: ["force"], render: renderClaim }),
  toolFor(release, { effect: "adds", omit: ["stale"], render: renderStatusChange }),
  toolFor(done, { effect: "adds", render: renderDone }),
  toolFor(post, { effect: "adds", render: renderPosted }),
  toolFor(send, { effect: "adds", render: renderSent }),
  toolFor(inbox, {
    effect: "adds",
    omit: ["wait", "history", "limit"],
    defaults: { limit: MESSAGES_PER_CALL },
    isWhole: true,
    render: renderInbox,
  }),
  toolFor(reserve, { effect: "adds", render: renderReserved }),
  toolFor(unreserve, { effect: "adds", render: renderUnreserved }),
  toolFor(recall, {
    effect: "reads",
    omit: ["cwd", "offline", "notice", "dry_run"],
    render: (packet) => renderPacket(packet, TOOL_CALLS),
  }),
  toolFor(search, {
    effect: "reads",
    omit: ["limit", "set"],
    undescribed: ["kind", "exact", "with_fix", "offset"],
    render: (result) => renderSearch(result, (name, value) => `${name}: ${value}`),
  }),
  toolFor(show, { effect: "reads", omit: ["project"], render: renderFailure }),
  toolFor(fix, { effect: "adds", omit: ["global", "version"], render: renderFixed }),
  toolFor(feedback, { effect: "adds", undescribed: ["version"], render: renderVoted }),
];
