import {
  playbookCases,
  playbookCode,
  playbookComponents,
  playbookKnowledge,
  playbookRunbook,
} from "../../../guides/playbooks/operations/lookups.ts";
import {
  renderCards,
  renderComponent,
  renderPriors,
  renderRunbook,
} from "../../../guides/playbooks/render/playbooks.ts";
import { type McpTool, toolFor } from "../tool.ts";

export const tools: readonly McpTool[] = [
  toolFor(playbookKnowledge, { effect: "reads", render: renderCards }),
  toolFor(playbookCases, { effect: "reads", render: renderPriors }),
  toolFor(playbookCode, { effect: "reads", render: renderCards }),
  toolFor(playbookComponents, { effect: "reads", render: renderComponent }),
  toolFor(playbookRunbook, { effect: "reads", render: renderRunbook }),
];
