import { renderAudit } from "../../../../fixes/render/audit.ts";
import { audit } from "../../../../fixes/upkeep/audit.ts";
import { forget } from "../../../../fixes/upkeep/forget.ts";
import { renderForgotten, renderPruned, renderRetention } from "../../../../fixes/upkeep/render.ts";
import { prune, retention } from "../../../../fixes/upkeep/retention.ts";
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
