// The operations on playbook files themselves: check, add and schema.
import * as z from "zod/mini";
import { choice } from "../../../core/operations/fields.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import { readPlaybooks } from "../cache.ts";
import { ENTRY_LISTS, type EntryList } from "../playbooks.ts";

const PACKS = ["starter", "gpu"] as const;

export const playbookCheck = defineOperation({
  name: "playbook check",
  summary: "Check the playbooks' format, references, duplicates and cycles.",
  input: z.object({}),
  async run({ workspace }) {
    workspace.requireRepository();
    const playbooks = await readPlaybooks(workspace);
    const counts = Object.fromEntries(ENTRY_LISTS.map((list) => [list, playbooks[list].length]));
    return {
      problems: playbooks.problems.map(({ path, line, message }) => ({ path, line, message })),
      files: playbooks.files.all,
      ...(counts as Record<EntryList, number>),
    };
  },
});

export const playbookAdd = defineOperation({
  name: "playbook add",
  summary: "Copy a pack of playbooks into this repository.",
  input: z.object({ pack: choice("The pack", PACKS) }),
  async run(context, { pack }) {
    const added = (await import("../packs.ts")).addPack(context.workspace, pack);
    if ((await readPlaybooks(context.workspace)).problems.length > 0)
      context.warn("The playbooks have problems, which `waysign playbook check` lists.");
    return added;
  },
});

export const playbookSchema = defineOperation({
  name: "playbook schema",
  summary: "Print the JSON Schema of a playbook, for editors.",
  input: z.object({}),
  run: async () => (await import("../schema.ts")).playbookJsonSchema(),
});
