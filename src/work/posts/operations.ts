import * as z from "zod/mini";
import { addPost } from "../../../coord/agents/posts.ts";
import { text } from "../../core/operations/fields.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { NOTE_CHARS_MAX } from "../../knowledge/limits.ts";
import { postView } from "./views.ts";

export const post = defineOperation({
  name: "post",
  summary: "Tell the board how your work is going.",
  input: z.object({ text: text("What you did, or are doing", NOTE_CHARS_MAX) }),
  run: ({ agent, board }, input) => ({ post: postView(addPost(board, agent, input.text)) }),
});
