import { wrap } from "../../../../core/terminal/layout.ts";
import { off, on } from "../../../../install/on-off/operations.ts";
import { brief } from "../../../../recall/brief/operations.ts";
import { renderBrief } from "../../../../recall/brief/render.ts";
import { mute, notices } from "../../../../recall/notices/operations.ts";
import { renderNotices } from "../../../../recall/notices/render.ts";
import type { CliCommand } from "../../command.ts";
import { operationCommand } from "../../operation-command.ts";

export const commands: CliCommand[] = [
  operationCommand(on, {
    example: "on",
    workspaceOptions: { ignoresSettings: true },
    render: () =>
      wrap("waysign is on in this repository. Agents that are running get its MCP tools when they restart."),
  }),
  operationCommand(off, {
    example: "off",
    workspaceOptions: { ignoresSettings: true },
    render: () => "waysign is off in this repository. Its commands still work.",
  }),
  operationCommand(brief, { example: "brief", render: renderBrief }),
  operationCommand(mute, {
    example: "mute 3f9a1c0b7d2e",
    positional: ["fingerprint"],
    render: ({ muted }) => wrap(muted.length > 0 ? `Muted: ${muted.join(", ")}.` : "No failure is muted."),
  }),
  operationCommand(notices, { example: "notices claude-pay", positional: ["agent"], render: renderNotices }),
];
