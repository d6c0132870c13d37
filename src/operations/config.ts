import * as z from "zod/mini";
import { publicAddress } from "../config/database-url.ts";
import { SETTING_ENTRIES } from "../config/settings.ts";
import { defineOperation } from "./operation.ts";

export const config = defineOperation({
  name: "config",
  summary: "See the settings in force, and where each comes from.",
  input: z.object({}),
  run({ workspace }) {
    const { sources, files } = workspace.config;
    const settings = SETTING_ENTRIES.map(([key]) => {
      const { text, source } = sources[key] ?? { text: null, source: "default" };
      return [key, { value: text && key === "database.url" ? publicAddress(text) : text, source }] as const;
    });
    const { data, state } = workspace.folders;
    return {
      settings: Object.fromEntries(settings),
      files,
      folders: { data, state, board: workspace.boardFolder },
    };
  },
});
