// The MCP tools, in the sets that `mcp --tools` names. Approving, promoting, forgetting and restoring are for
// a person to do, and are in no set. Nor is `library add`, which reads any path and fetches any address.

import { feedback, fix } from "../../fixes/operations/fix-and-feedback.ts";
import { list, show } from "../../fixes/operations/show-and-list.ts";
import { stats } from "../../fixes/operations/stats.ts";
import { renderFailure, renderFixed, renderListing, renderVoted } from "../../fixes/render/fixes.ts";
import { renderStats } from "../../fixes/render/stats.ts";
import { libraryEdit, libraryList } from "../../guides/library/operations/cards.ts";
import { libraryStage } from "../../guides/library/operations/conversations.ts";
import { libraryFeedback, libraryShow } from "../../guides/library/operations/show-and-feedback.ts";
import { libraryAbsorb } from "../../guides/library/operations/topics.ts";
import {
  renderCounts,
  renderDocument,
  renderEdited,
  renderLibrary,
  renderProposals,
  renderStaged,
} from "../../guides/library/render.ts";
import {
  pitfallArchive,
  pitfallEdit,
  pitfallFixed,
  pitfallHit,
  pitfallVerify,
} from "../../guides/pitfalls/operations/change.ts";
import { pitfallDraft } from "../../guides/pitfalls/operations/draft.ts";
import { consolidate, pitfallValidate } from "../../guides/pitfalls/operations/read.ts";
import { rulesList } from "../../guides/pitfalls/operations/rules.ts";
import { pitfallList, pitfallShow } from "../../guides/pitfalls/operations/show-and-list.ts";
import {
  renderChanged,
  renderDrafted,
  renderPitfall,
  renderPitfalls,
  renderProblems,
  renderRules,
  renderWorklist,
} from "../../guides/pitfalls/render.ts";
import { evidence } from "../../guides/playbooks/operations/evidence.ts";
import { investigate, verdict } from "../../guides/playbooks/operations/investigate.ts";
import {
  playbookCases,
  playbookCode,
  playbookComponents,
  playbookKnowledge,
  playbookRunbook,
} from "../../guides/playbooks/operations/lookups.ts";
import {
  renderEvidenceAdded,
  renderInvestigationStarted,
  renderVerdict,
} from "../../guides/playbooks/render/investigations.ts";
import {
  renderCards,
  renderComponent,
  renderPriors,
  renderRunbook,
} from "../../guides/playbooks/render/playbooks.ts";
import { ask } from "../../recall/operations/ask.ts";
import { recall } from "../../recall/operations/recall.ts";
import { search } from "../../recall/operations/search.ts";
import { type FollowUpCalls, renderAnswer, renderPacket } from "../../recall/render.ts";
import { renderSearch } from "../../recall/render-search.ts";
import { leave, register } from "../../work/agents/operations.ts";
import { renderLeft, renderRegistered } from "../../work/agents/render.ts";
import { assign, renderAssigned } from "../../work/leading/assign.ts";
import { inbox, send } from "../../work/mail/operations.ts";
import { renderInbox, renderSent } from "../../work/mail/render.ts";
import { post } from "../../work/posts/operations.ts";
import { renderPosted } from "../../work/posts/render.ts";
import { conflicts } from "../../work/radar/operations.ts";
import { renderConflicts } from "../../work/radar/render.ts";
import { reserve, unreserve } from "../../work/reservations/operations.ts";
import { renderReserved, renderUnreserved } from "../../work/reservations/render.ts";
import { status } from "../../work/status/operations.ts";
import { renderStatus } from "../../work/status/render.ts";
import { taskImport } from "../../work/tasks/import/operations.ts";
import { renderImport } from "../../work/tasks/import/render.ts";
import { claim } from "../../work/tasks/operations/claim.ts";
import { taskList, taskShow } from "../../work/tasks/operations/read.ts";
import { done, release, taskCancel, taskUpdate } from "../../work/tasks/operations/status-changes.ts";
import { taskAdd, taskEdit } from "../../work/tasks/operations/write.ts";
import {
  renderAdded,
  renderClaim,
  renderDone,
  renderStatusChange,
  renderTask,
  taskTable,
} from "../../work/tasks/render.ts";
import { timeline } from "../../work/timeline/operations.ts";
import { renderTimeline } from "../../work/timeline/render.ts";
import { worktrees } from "../../work/worktrees/operations.ts";
import { renderWorktrees } from "../../work/worktrees/render.ts";
import { type McpTool, toolFor, toolName } from "./tool.ts";

const STATUS_LINES = 40;
const TIMELINE_ENTRIES = 40;
const MESSAGES_PER_CALL = 5;

const TOOL_CALLS: FollowUpCalls = {
  fix: (fingerprint) => `the fix tool, with fingerprint ${fingerprint}`,
  feedback: (fixId, version) => `Tell the feedback tool, with fix ${fixId} and version ${version}`,
};

const DEFAULT_SET = "default";

const TOOL_SETS: Record<string, readonly McpTool[]> = {
  [DEFAULT_SET]: [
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
  ],
  tasks: [
    toolFor(taskShow, { effect: "reads", render: renderTask }),
    toolFor(assign, { effect: "adds", omit: ["force"], render: renderAssigned }),
    toolFor(taskUpdate, { effect: "adds", render: renderStatusChange }),
    toolFor(taskEdit, { effect: "overwrites", render: ({ task }) => taskTable([task]) }),
    toolFor(taskCancel, { effect: "overwrites", omit: ["force"], render: renderStatusChange }),
    toolFor(taskImport, { effect: "overwrites", render: renderImport }),
  ],
  board: [
    toolFor(conflicts, { effect: "reads", render: (result) => renderConflicts(result.conflicts) }),
    toolFor(worktrees, { effect: "reads", render: renderWorktrees }),
    toolFor(timeline, { effect: "reads", defaults: { limit: TIMELINE_ENTRIES }, render: renderTimeline }),
    toolFor(register, { effect: "adds", render: renderRegistered }),
    toolFor(leave, { effect: "overwrites", render: renderLeft }),
  ],
  memory: [
    toolFor(list, { effect: "reads", omit: ["project", "search", "only", "sort"], render: renderListing }),
    toolFor(stats, { effect: "reads", omit: ["project"], render: renderStats }),
  ],
  pitfalls: [
    toolFor(pitfallDraft, { effect: "adds", render: renderDrafted }),
    toolFor(pitfallEdit, { effect: "overwrites", render: renderChanged }),
    toolFor(pitfallList, { effect: "reads", render: renderPitfalls }),
    toolFor(pitfallShow, { effect: "reads", render: renderPitfall }),
    toolFor(pitfallHit, { effect: "adds", render: renderChanged }),
    toolFor(pitfallVerify, { effect: "overwrites", render: renderChanged }),
    toolFor(pitfallFixed, { effect: "overwrites", render: renderChanged }),
    toolFor(pitfallArchive, { effect: "overwrites", render: renderChanged }),
    toolFor(pitfallValidate, { effect: "reads", render: renderProblems }),
    toolFor(consolidate, { effect: "reads", render: renderWorklist }),
    toolFor(rulesList, { effect: "reads", render: renderRules }),
  ],
  library: [
    toolFor(ask, { effect: "reads", omit: ["limit"], render: renderAnswer }),
    toolFor(libraryList, { effect: "reads", render: renderLibrary }),
    // Any one section must fit in an answer, so that `from` reaches all of a card.
    toolFor(libraryShow, {
      effect: "reads",
      omit: ["chars"],
      defaults: { chars: 5000 },
      render: renderDocument,
    }),
    toolFor(libraryEdit, { effect: "overwrites", omit: ["visibility"], render: renderEdited }),
    toolFor(libraryFeedback, { effect: "adds", render: renderCounts }),
    toolFor(libraryAbsorb, { effect: "reads", omit: ["yes", "card"], render: renderProposals }),
    toolFor(libraryStage, { effect: "adds", render: renderStaged }),
  ],
  playbooks: [
    toolFor(playbookKnowledge, { effect: "reads", render: renderCards }),
    toolFor(playbookCases, { effect: "reads", render: renderPriors }),
    toolFor(playbookCode, { effect: "reads", render: renderCards }),
    toolFor(playbookComponents, { effect: "reads", render: renderComponent }),
    toolFor(playbookRunbook, { effect: "reads", render: renderRunbook }),
  ],
  investigations: [
    toolFor(investigate, { effect: "adds", render: renderInvestigationStarted }),
    toolFor(evidence, { effect: "adds", render: renderEvidenceAdded }),
    toolFor(verdict, { effect: "reads", render: renderVerdict }),
  ],
};

const EVERY_SET = "all";
export const SET_NAMES = [...Object.keys(TOOL_SETS), EVERY_SET];

/** The default set, and those that are named. */
export function toolsOf(sets: readonly string[]): McpTool[] {
  const isWanted = (name: string): boolean =>
    name === DEFAULT_SET || sets.includes(name) || sets.includes(EVERY_SET);
  return Object.entries(TOOL_SETS).flatMap(([name, tools]) => (isWanted(name) ? tools : []));
}

export function setOffering(operation: string): string | undefined {
  const isIt = ({ definition }: McpTool): boolean => definition.name === toolName(operation);
  return Object.entries(TOOL_SETS).find(([, tools]) => tools.some(isIt))?.[0];
}
