import * as z from "zod/mini";
import { defineOperation } from "../../core/operations/operation.ts";
import { clip } from "../../core/text/text.ts";
import type { Examination } from "../../fingerprint/types.ts";
import { examineResult } from "../../fixes/capture/occurrence.ts";
import { commandResultOf } from "../../fixes/operations/event-input.ts";
import { eventList } from "../../fixes/operations/record.ts";
import { EXPLAINED_TEXT_CHARS_MAX } from "../limits.ts";
import { failedCommand } from "./recall.ts";

export const explain = defineOperation({
  name: "explain",
  summary: "Show each stage from output to fingerprint. It stores nothing.",
  input: z.object({ events: eventList, command: failedCommand }),
  run({ workspace, report }, { events, command }) {
    const explained = events.map((event, index) => {
      report.progress(`Explaining events: ${index} of ${events.length}`);
      return explanationOf(
        examineResult(workspace, commandResultOf({ ...event, command: event.command ?? command })),
      );
    });
    return { events: explained };
  },
});

function explanationOf({ failure, parts, stages }: Examination) {
  return {
    failure: failure !== undefined,
    fingerprint: failure?.fingerprint ?? null,
    headline: failure?.headline ?? null,
    signature: failure?.signature ?? null,
    excerpt: failure?.excerpt ?? null,
    category: failure?.category ?? null,
    tool: failure?.tool ?? null,
    code: failure?.code ?? null,
    transient: failure?.transient ?? false,
    rules_version: failure?.rulesVersion ?? null,
    causes: (failure?.causes ?? []).map(({ key, text }) => ({ key, text })),
    parts,
    stages: { ...stages, text: clip(stages.text, EXPLAINED_TEXT_CHARS_MAX) },
  };
}
