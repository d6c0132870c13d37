import * as z from "zod/mini";
import { choice } from "../../../core/operations/fields.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import type { CliCommand } from "../command.ts";
import { operationCommand } from "../operation-command.ts";
import { SCRIPTS, SHELLS } from "./completion-scripts.ts";

const completion = defineOperation({
  name: "completion",
  summary: "Print the script that completes commands in your shell.",
  input: z.object({ shell: choice("Your shell", SHELLS) }),
  run: (_context, { shell }) => ({ shell, script: SCRIPTS[shell] }),
});

export const commands: CliCommand[] = [
  operationCommand(completion, {
    example: "completion fish > ~/.config/fish/completions/waysign.fish",
    positional: ["shell"],
    workspaceOptions: { ignoresRepository: true, ignoresSettings: true },
    render: ({ script }) => script,
  }),
];
