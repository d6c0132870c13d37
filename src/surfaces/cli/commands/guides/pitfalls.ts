import { EXIT } from "../../../../core/errors.ts";
import {
  pitfallArchive,
  pitfallEdit,
  pitfallFixed,
  pitfallHit,
  pitfallVerify,
} from "../../../../guides/pitfalls/operations/change.ts";
import { pitfallDraft } from "../../../../guides/pitfalls/operations/draft.ts";
import { consolidate, pitfallReindex, pitfallValidate } from "../../../../guides/pitfalls/operations/read.ts";
import {
  rulesDemote,
  rulesList,
  rulesPromote,
  rulesReconsider,
  rulesReject,
} from "../../../../guides/pitfalls/operations/rules.ts";
import { pitfallList, pitfallShow } from "../../../../guides/pitfalls/operations/show-and-list.ts";
import {
  renderChanged,
  renderDrafted,
  renderPitfall,
  renderPitfalls,
  renderProblems,
  renderPromoted,
  renderReindexed,
  renderRules,
  renderWorklist,
} from "../../../../guides/pitfalls/render.ts";
import type { CliCommand } from "../../command.ts";
import { operationCommand } from "../../operation-command.ts";

const ID = "P-k3f9x2ab";

export const commands: CliCommand[] = [
  operationCommand(pitfallDraft, {
    example: 'pitfall draft "Seeding hangs on coupons: truncate it first"',
    positional: ["text"],
    render: renderDrafted,
  }),
  operationCommand(pitfallEdit, {
    example: `pitfall edit ${ID} --prevention "Seed an empty database"`,
    positional: ["id"],
    render: renderChanged,
  }),
  operationCommand(pitfallList, { example: "pitfall list --status draft", render: renderPitfalls }),
  operationCommand(pitfallShow, { example: `pitfall show ${ID}`, positional: ["id"], render: renderPitfall }),
  operationCommand(pitfallHit, {
    example: `pitfall hit ${ID} "in the nightly job"`,
    positional: ["id", "context"],
    render: renderChanged,
  }),
  operationCommand(pitfallVerify, {
    example: `pitfall verify ${ID}`,
    positional: ["id"],
    render: renderChanged,
  }),
  operationCommand(pitfallFixed, {
    example: `pitfall fixed ${ID} --in "vite 5.2.3"`,
    positional: ["id"],
    render: renderChanged,
  }),
  operationCommand(pitfallArchive, {
    example: `pitfall archive ${ID}`,
    positional: ["id"],
    render: renderChanged,
  }),
  operationCommand(pitfallValidate, {
    example: "pitfall validate",
    render: renderProblems,
    exitCode: ({ problems }) => (problems.length > 0 ? EXIT.badInput : EXIT.ok),
  }),
  operationCommand(pitfallReindex, { example: "pitfall reindex", render: renderReindexed }),
  operationCommand(consolidate, { example: "consolidate", render: renderWorklist }),
  operationCommand(rulesList, { example: "rules list", render: renderRules }),
  operationCommand(rulesPromote, {
    example: `rules promote ${ID} --rule "Install with npm ci."`,
    positional: ["id"],
    render: renderPromoted,
  }),
  operationCommand(rulesDemote, { example: `rules demote ${ID}`, positional: ["id"], render: renderRules }),
  operationCommand(rulesReject, { example: `rules reject ${ID}`, positional: ["id"], render: renderRules }),
  operationCommand(rulesReconsider, {
    example: `rules reconsider ${ID}`,
    positional: ["id"],
    render: renderRules,
  }),
];
