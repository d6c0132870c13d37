import * as z from "zod/mini";
import { plural } from "../base/text.ts";
import { secretVariable } from "../config/base.ts";
import { SETTING_ENTRIES } from "../config/settings.ts";
import { addressOf, baseOf } from "../workspace/base.ts";
import { defineOperation } from "./operation.ts";

export const config = defineOperation({
  name: "config",
  summary: "See the settings in force, and where each comes from.",
  input: z.object({}),
  run({ workspace }) {
    const { sources, files } = workspace.config;
    const settings = SETTING_ENTRIES.map(([key, { isList, shown }]) => {
      const own = sources.filter((one) => one.key === key);
      const texts = own.map(({ text }) => shown?.(text) ?? text);
      const source = own.map((one) => one.source).join(", ") || "default";
      // A pattern may be the very secret that it is to hide.
      return [
        key,
        { value: isList ? plural(texts.length, "entry", "entries") : (texts[0] ?? null), source },
      ] as const;
    });
    const { data, state } = workspace.folders;
    const base = baseOf(workspace);
    const secret =
      base.kind === "embedded" ? null : { variable: secretVariable(base), is_set: base.secret !== undefined };
    return {
      knowledge_base: { kind: base.kind, address: addressOf(workspace, base), secret },
      settings: Object.fromEntries(settings),
      files,
      folders: { data, state, board: workspace.boardFolder },
    };
  },
});
