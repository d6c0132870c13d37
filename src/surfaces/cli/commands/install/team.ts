import { teamJoin } from "../../../../install/team-join/operations.ts";
import { renderJoin } from "../../../../install/team-join/render.ts";
import { renderNewToken, renderTokens } from "../../../../knowledge/operations/render-tokens.ts";
import { tokenCreate, tokenList, tokenRevoke } from "../../../../knowledge/operations/tokens.ts";
import type { CliCommand } from "../../command.ts";
import { operationCommand } from "../../operation-command.ts";

export const commands: CliCommand[] = [
  operationCommand(teamJoin, {
    example: "team join https://waysign.example",
    positional: ["address"],
    render: renderJoin,
  }),
  operationCommand(tokenCreate, {
    example: "token create ci --project git.example/team/shop",
    positional: ["name"],
    render: renderNewToken,
  }),
  operationCommand(tokenList, { example: "token list", render: renderTokens }),
  operationCommand(tokenRevoke, {
    example: "token revoke ci",
    positional: ["name"],
    render: ({ name }) => `The token ${name} is revoked.`,
  }),
];
