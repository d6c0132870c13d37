import { EXIT } from "../../../../core/errors.ts";
import {
  caseApprove,
  caseList,
  caseReject,
  caseShow,
} from "../../../../guides/playbooks/operations/cases.ts";
import { evidence } from "../../../../guides/playbooks/operations/evidence.ts";
import { investigate, verdict } from "../../../../guides/playbooks/operations/investigate.ts";
import { packageAdd, packageList, packageSet } from "../../../../guides/playbooks/operations/packages.ts";
import {
  renderCase,
  renderCases,
  renderDecided,
  renderEvidenceAdded,
  renderInvestigationStarted,
  renderPackages,
  renderVerdict,
} from "../../../../guides/playbooks/render/investigations.ts";
import type { CliCommand } from "../../command.ts";
import { operationCommand } from "../../operation-command.ts";

export const commands: CliCommand[] = [
  operationCommand(investigate, {
    example: 'investigate "Training lost a GPU" --symptom "Xid 79" --set node=gpu-7',
    positional: ["title"],
    render: renderInvestigationStarted,
  }),
  operationCommand(evidence, {
    example: 'evidence T-001 "Xid 79" --supports xid-79 --kind log --source dmesg',
    positional: ["task", "finding"],
    render: renderEvidenceAdded,
  }),
  operationCommand(verdict, { example: "verdict T-001", positional: ["task"], render: renderVerdict }),
  operationCommand(caseList, { example: "case list", render: renderCases }),
  operationCommand(caseShow, { example: "case show T-001", positional: ["case"], render: renderCase }),
  operationCommand(caseApprove, {
    example: "case approve T-001",
    positional: ["case"],
    render: renderDecided,
    exitCode: (result) => (result.case.status === "approved" ? EXIT.ok : EXIT.badInput),
  }),
  operationCommand(caseReject, {
    example: 'case reject T-001 "It was the power supply"',
    positional: ["case", "reason"],
    render: renderDecided,
  }),
  operationCommand(packageList, { example: "package list", render: renderPackages }),
  operationCommand(packageAdd, {
    example: "package add rack-4 --case C-3f9a2b71c0",
    positional: ["name"],
    render: renderPackages,
  }),
  operationCommand(packageSet, {
    example: "package set rack-4 active",
    positional: ["name", "status"],
    render: renderPackages,
  }),
];
