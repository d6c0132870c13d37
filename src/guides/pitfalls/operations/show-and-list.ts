// The operations `pitfall show` and `pitfall list`.
import * as z from "zod/mini";
import { choice } from "../../../core/operations/fields.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import { LIST_ROWS_DEFAULT } from "../../../fixes/limits.ts";
import { rowLimit, rowOffset } from "../../../fixes/operations/shared-fields.ts";
import { sectionsIn } from "../file/sections.ts";
import { STATUSES } from "../pitfall.ts";
import { readPitfallText } from "../read-file.ts";
import { loadVersionCheck } from "../versions/check.ts";
import { findPitfall, loadPitfalls, pitfallId } from "./load-pitfalls.ts";
import { pitfallRow, pitfallView } from "./views.ts";

export const pitfallShow = defineOperation({
  name: "pitfall show",
  summary: "See all of a pitfall.",
  input: z.object({ id: pitfallId }),
  async run(context, { id }) {
    const { workspace } = context;
    const pitfall = await findPitfall(context, id);
    const checkVersions = await loadVersionCheck(workspace, [pitfall]);
    for (const remark of checkVersions(pitfall).remarks) context.warn(remark);
    // The cache has only what matching needs, so the sections come from the file.
    const sections = sectionsIn(readPitfallText(pitfall.file)).map(({ heading, part, text }) => ({
      heading: heading && workspace.redact(heading),
      part,
      text: workspace.redact(text),
    }));
    return { pitfall: { ...pitfallView(pitfall), sections } };
  },
});

export const pitfallList = defineOperation({
  name: "pitfall list",
  summary: "List the pitfalls, the most often hit first.",
  input: z.object({ status: z.optional(choice("Only these", STATUSES)), limit: rowLimit, offset: rowOffset }),
  async run(context, { status, limit = LIST_ROWS_DEFAULT, offset = 0 }) {
    const all = (await loadPitfalls(context)).filter((pitfall) => !status || pitfall.status === status);
    const pitfalls = all.slice(offset, offset + limit).map(pitfallRow);
    return { pitfalls, more: all.length > offset + limit, total: all.length };
  },
});
