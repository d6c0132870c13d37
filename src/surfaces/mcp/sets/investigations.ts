import { evidence } from "../../../guides/playbooks/operations/evidence.ts";
import { investigate, verdict } from "../../../guides/playbooks/operations/investigate.ts";
import {
  renderEvidenceAdded,
  renderInvestigationStarted,
  renderVerdict,
} from "../../../guides/playbooks/render/investigations.ts";
import { type McpTool, toolFor } from "../tool.ts";

export const tools: readonly McpTool[] = [
  toolFor(investigate, { effect: "adds", render: renderInvestigationStarted }),
  toolFor(evidence, { effect: "adds", render: renderEvidenceAdded }),
  toolFor(verdict, { effect: "reads", render: renderVerdict }),
];
