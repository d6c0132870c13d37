import { EXIT } from "../../../../core/errors.ts";
import { doctor } from "../../../../install/doctor/operations.ts";
import { renderDoctor } from "../../../../install/doctor/render.ts";
import type { CliCommand } from "../../command.ts";
import { operationCommand } from "../../operation-command.ts";

export const commands: CliCommand[] = [
  operationCommand(doctor, {
    example: "doctor",
    workspaceOptions: { ignoresSettings: true },
    render: renderDoctor,
    exitCode: ({ state }) => (state === "failed" ? EXIT.internal : EXIT.ok),
  }),
];
