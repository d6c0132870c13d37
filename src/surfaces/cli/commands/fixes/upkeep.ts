import { forget } from "../../../../fixes/cleanup/forget.ts";
import { renderForgotten, renderPruned, renderRetention } from "../../../../fixes/cleanup/render.ts";
import { prune, retention } from "../../../../fixes/cleanup/retention.ts";
import { audit } from "../../../../fixes/operations/audit.ts";
import { renderAudit } from "../../../../fixes/render/audit.ts";
import { repair } from "../../../../install/repair/operations.ts";
import { renderRepaired } from "../../../../install/repair/render.ts";
import type { CliCommand } from "../../command.ts";
import { operationCommand } from "../../operation-command.ts";

export const commands: CliCommand[] = [
  operationCommand(forget, {
    example: "forget 3f9a1c0b7d2e",
    positional: ["fingerprint"],
    render: renderForgotten,
  }),
  operationCommand(prune, { example: "prune --dry-run", render: renderPruned }),
  operationCommand(retention, { example: "retention --failures 180d", render: renderRetention }),
  operationCommand(audit, { example: "audit", render: renderAudit }),
  operationCommand(repair, { example: "repair", render: renderRepaired }),
];
