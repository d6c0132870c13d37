import type { ResultOf } from "../../core/operations/operation.ts";
import type { post } from "./operations.ts";

export const renderPosted = (result: ResultOf<typeof post>): string => `Posted as ${result.post.agent}.`;
