// The operation `library add`. Only the CLI offers it, and MCP and HTTP do not, because it reads any path and
// fetches any address.

import * as z from "zod/mini";
import { PATH_CHARS_MAX } from "../../../core/limits.ts";
import { count, list, text } from "../../../core/operations/fields.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import type { KnowledgeContext } from "../../../knowledge/context.ts";
import type { SkippedSource } from "../cards/add-sources.ts";
import type { SavedCard } from "../cards/save-card.ts";
import { LIBRARY } from "../limits.ts";
import { bindIfFirstCard, indexAfterWrite, withCurrentPaths } from "./index-after-write.ts";
import { namespaceField, visibilityField } from "./input-fields.ts";
import { openLibrary } from "./open-library.ts";

export const libraryAdd = defineOperation({
  name: "library add",
  summary: "Save files, folders and web addresses as cards.",
  input: z.object({
    sources: list(
      text("Notes, PDFs, subtitles, images, bookmarks, folders, repositories or addresses", PATH_CHARS_MAX),
      LIBRARY.files,
    ),
    namespace: namespaceField,
    visibility: visibilityField,
    category: z.optional(text("Its category (default: the source's type)", LIBRARY.nameChars)),
    tag: z.optional(list(text("A tag. May be repeated", LIBRARY.nameChars), LIBRARY.tags)),
    limit: z.optional(count("Stop after this many new or changed cards", 1, LIBRARY.files)),
  }),
  async run(context: KnowledgeContext, { sources, namespace: named, tag: tags, ...options }) {
    const [{ CardSaver }, { addSources }] = await Promise.all([
      import("../cards/save-card.ts"),
      import("../cards/add-sources.ts"),
    ]);
    const opened = await openLibrary(context);
    const { library, catalogue, progress } = opened;
    const namespace = named ?? library.namespace;
    const unreadable: SkippedSource[] = [];
    const saver = new CardSaver(library, catalogue, (message) => context.warn(message));
    const saved = await addSources(library, saver, sources, {
      ...options,
      namespace,
      tags,
      progress,
      onUnreadable: (one) => unreadable.push(one),
      onFirstWritten: () => bindIfFirstCard(opened),
    });
    if (saved.length > 0) await indexAfterWrite(context, opened);

    const having = (outcome: SavedCard["outcome"]): SavedCard[] =>
      saved.filter((card) => card.outcome === outcome);
    const written = [...having("added"), ...having("updated")].map(({ id, path }) => ({ id, path }));
    return {
      added: having("added").length,
      updated: having("updated").length,
      unchanged: having("unchanged").length,
      unreadable,
      incomplete: saved.filter(({ isComplete }) => !isComplete).length,
      cards: await withCurrentPaths(opened, namespace, written),
      folder: library.folder,
    };
  },
});
