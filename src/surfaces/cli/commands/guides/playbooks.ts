import { EXIT } from "../../../../core/errors.ts";
import { playbookAdd, playbookCheck, playbookSchema } from "../../../../guides/playbooks/operations/files.ts";
import { playbookList } from "../../../../guides/playbooks/operations/list.ts";
import {
  playbookCases,
  playbookCode,
  playbookComponents,
  playbookKnowledge,
  playbookRunbook,
} from "../../../../guides/playbooks/operations/lookups.ts";
import { playbookShow } from "../../../../guides/playbooks/operations/show.ts";
import {
  renderCard,
  renderCards,
  renderChecked,
  renderComponent,
  renderPackAdded,
  renderPlaybookList,
  renderPriors,
  renderRunbook,
} from "../../../../guides/playbooks/render/playbooks.ts";
import type { CliCommand } from "../../command.ts";
import { operationCommand } from "../../operation-command.ts";

const ifAny = (found: readonly unknown[]): number => (found.length > 0 ? EXIT.ok : EXIT.notFound);

export const commands: CliCommand[] = [
  operationCommand(playbookAdd, {
    example: "playbook add starter",
    positional: ["pack"],
    render: renderPackAdded,
  }),
  operationCommand(playbookCheck, {
    example: "playbook check",
    render: renderChecked,
    exitCode: ({ problems }) => (problems.length > 0 ? EXIT.badInput : EXIT.ok),
  }),
  operationCommand(playbookList, { example: "playbook list", render: renderPlaybookList }),
  operationCommand(playbookShow, { example: "playbook show xid-79", positional: ["id"], render: renderCard }),
  operationCommand(playbookKnowledge, {
    example: 'playbook knowledge "address already in use"',
    positional: ["query"],
    render: renderCards,
    exitCode: ({ matches }) => ifAny(matches),
  }),
  operationCommand(playbookCode, {
    example: "playbook code Xid 79 --set node=gpu-7",
    positional: ["name", "value"],
    render: renderCards,
    exitCode: ({ matches }) => ifAny(matches),
  }),
  operationCommand(playbookComponents, {
    example: "playbook components nvidia-driver-daemonset-x7k",
    positional: ["name"],
    render: renderComponent,
  }),
  operationCommand(playbookRunbook, {
    example: "playbook runbook drain-gpu-node --set node=gpu-7",
    positional: ["id"],
    render: renderRunbook,
  }),
  operationCommand(playbookCases, {
    example: "playbook cases --set node=gpu-7",
    render: renderPriors,
    exitCode: ({ cases }) => ifAny(cases),
  }),
  operationCommand(playbookSchema, {
    example: "playbook schema > playbook.schema.json",
    workspaceOptions: { ignoresRepository: true, ignoresSettings: true },
    render: (schema) => JSON.stringify(schema, null, 2),
  }),
];
