import { wrap } from "../../../../core/terminal/layout.ts";
import { brief } from "../../../../recall/brief/operations.ts";
import { renderBrief } from "../../../../recall/brief/render.ts";
import { mute, notices } from "../../../../recall/notices/operations.ts";
import { renderNotices } from "../../../../recall/notices/render.ts";
import type { CliCommand } from "../../command.ts";
import { operationCommand } from "../../operation-command.ts";

export const commands: CliCommand[] = [
  operationCommand(brief, { example: "brief", render: renderBrief }),
  operationCommand(mute, {
    example: "mute 3f9a1c0b7d2e",
    positional: ["fingerprint"],
    render: ({ muted }) => wrap(muted.length > 0 ? `Muted: ${muted.join(", ")}.` : "No failure is muted."),
  }),
  operationCommand(notices, { example: "notices claude-pay", positional: ["agent"], render: renderNotices }),
];
