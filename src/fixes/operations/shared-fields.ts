import * as z from "zod/mini";
import { PROJECT_NAME_CHARS_MAX } from "../../core/limits.ts";
import { count, flag, text } from "../../core/operations/fields.ts";
import { LIST_OFFSET_MAX, LIST_ROWS_DEFAULT, LIST_ROWS_MAX } from "../limits.ts";

export const rowLimit = z.optional(
  count(`At most this many (default: ${LIST_ROWS_DEFAULT})`, 1, LIST_ROWS_MAX),
);
export const rowOffset = z.optional(count("Skip this many first", 0, LIST_OFFSET_MAX));
export const project = z.optional(text("Another project's name", PROJECT_NAME_CHARS_MAX));

export const allProjects = flag("In every project of the knowledge base");
