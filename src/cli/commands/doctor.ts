import { EXIT } from "../../base/errors.ts";
import { doctor } from "../../operations/hosts/doctor.ts";
import { renderDoctor } from "../../render/doctor.ts";
import type { CliCommand } from "../command.ts";
import { operationCommand } from "../operation-command.ts";

export const commands: CliCommand[] = [
  operationCommand(doctor, {
    example: "doctor",
    opening: { ignoresSettings: true },
    render: renderDoctor,
    exitCode: ({ state }) => (state === "failed" ? EXIT.internal : EXIT.ok),
  }),
];
