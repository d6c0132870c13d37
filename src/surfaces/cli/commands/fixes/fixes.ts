import { wrap } from "../../../../core/terminal/layout.ts";
import { parseEventFile } from "../../../../fixes/operations/event-file.ts";
import { feedback, fix } from "../../../../fixes/operations/fix-and-feedback.ts";
import { link } from "../../../../fixes/operations/links.ts";
import { record } from "../../../../fixes/operations/record.ts";
import { approve, reject, review } from "../../../../fixes/operations/review.ts";
import { list, show } from "../../../../fixes/operations/show-and-list.ts";
import { stats } from "../../../../fixes/operations/stats.ts";
import { trend } from "../../../../fixes/operations/trend.ts";
import {
  renderFailure,
  renderFixed,
  renderListing,
  renderRecorded,
  renderRejected,
  renderReview,
  renderVoted,
} from "../../../../fixes/render/fixes.ts";
import { renderStats, renderTrend } from "../../../../fixes/render/stats.ts";
import type { CliCommand } from "../../command.ts";
import { operationCommand } from "../../operation-command.ts";
import { readText } from "../../read-text.ts";

export const commands: CliCommand[] = [
  operationCommand(fix, {
    example: 'fix 3f9a1c0b7d2e "Run npm ci in each new worktree"',
    positional: ["fingerprint", "text"],
    render: renderFixed,
  }),
  operationCommand(feedback, {
    example: "feedback F-5c1e9b07a3d2f4 --outcome success",
    positional: ["fix"],
    render: renderVoted,
  }),
  operationCommand(show, {
    example: "show 3f9a1c0b7d2e",
    positional: ["fingerprint"],
    render: renderFailure,
  }),
  operationCommand(list, { example: "list --kind fix", render: renderListing }),
  operationCommand(stats, { example: "stats", render: renderStats }),
  operationCommand(trend, { example: "trend --days 7", positional: ["fingerprint"], render: renderTrend }),
  operationCommand(review, { example: "review", render: renderReview }),
  operationCommand(approve, {
    example: "approve F-5c1e9b07a3d2f4",
    positional: ["fix"],
    render: ({ fix }) =>
      `Fix ${fix.id} is approved, at version ${fix.version}${fix.global ? ", for every project" : ""}.`,
  }),
  operationCommand(reject, {
    example: "reject F-5c1e9b07a3d2f4",
    positional: ["fix"],
    render: renderRejected,
  }),
  operationCommand(link, {
    example: "link 3f9a1c0b7d2e 81d04be5a6c7",
    positional: ["first", "second"],
    render: ({ linked, fingerprints }) =>
      linked ? wrap(`These are one failure: ${fingerprints.join(", ")}.`) : "They are two failures again.",
  }),
  operationCommand(record, {
    example: "record --event failures.jsonl",
    supplied: {
      key: "events",
      declare: (command) =>
        command.requiredOption("--event <file>", "One event, an array or JSON Lines; - is stdin"),
      read: ({ options }) => parseEventFile(readText(String(options.event))),
    },
    render: renderRecorded,
  }),
];
