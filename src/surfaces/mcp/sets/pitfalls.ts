import {
  pitfallArchive,
  pitfallEdit,
  pitfallFixed,
  pitfallHit,
  pitfallVerify,
} from "../../../guides/pitfalls/operations/change.ts";
import { pitfallDraft } from "../../../guides/pitfalls/operations/draft.ts";
import { consolidate, pitfallValidate } from "../../../guides/pitfalls/operations/read.ts";
import { rulesList } from "../../../guides/pitfalls/operations/rules.ts";
import { pitfallList, pitfallShow } from "../../../guides/pitfalls/operations/show-and-list.ts";
import {
  renderChanged,
  renderDrafted,
  renderPitfall,
  renderPitfalls,
  renderProblems,
  renderRules,
  renderWorklist,
} from "../../../guides/pitfalls/render.ts";
import { type McpTool, toolFor } from "../tool.ts";

export const tools: readonly McpTool[] = [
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
];
