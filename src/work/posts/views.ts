// A post is an agent's note on its progress. Unlike mail it notifies nobody, and only shows in `status` and
// `timeline`.
import type { Post } from "../../../coord/agents/posts.ts";
import { isoTime } from "../../core/time/duration.ts";

export interface PostView {
  agent: string;
  text: string;
  at: string;
}

export function postView({ agent, text, atMs }: Post): PostView {
  return { agent, text, at: isoTime(atMs) };
}
