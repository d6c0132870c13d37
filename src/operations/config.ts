import * as z from "zod/mini";
import { plural } from "../base/text.ts";
import { publicAddress } from "../config/database-url.ts";
import { SETTING_ENTRIES } from "../config/settings.ts";
import { defineOperation } from "./operation.ts";

export const config = defineOperation({
  name: "config",
  summary: "See the settings in force, and where each comes from.",
  input: z.object({}),
  run({ workspace }) {
    const { sources, files } = workspace.config;
    const settings = SETTING_ENTRIES.map(([key, { isList }]) => {
      const own = sources.filter((one) => one.key === key);
      const texts = own.map(({ text }) => (key === "database.url" ? publicAddress(text) : text));
      const source = own.map((one) => one.source).join(", ") || "default";
      // A pattern may be the very secret that it is to hide.
      return [
        key,
        { value: isList ? plural(texts.length, "entry", "entries") : (texts[0] ?? null), source },
      ] as const;
    });
    const { data, state } = workspace.folders;
    return {
      settings: Object.fromEntries(settings),
      files,
      folders: { data, state, board: workspace.boardFolder },
    };
  },
});
