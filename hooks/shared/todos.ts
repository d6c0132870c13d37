// Translates the hosts' to-do lists, which have much the same shape everywhere.
import type { TodoChange, TodoUpdate } from "../event.ts";
import { objectOf, textOf } from "./payload.ts";

const STATUSES = new Map<unknown, TodoChange["status"]>([
  ["pending", "pending"],
  ["in_progress", "doing"],
  ["completed", "done"],
  ["cancelled", "dropped"],
  ["deleted", "dropped"],
]);

export const todoStatus = (status: unknown): TodoChange["status"] => STATUSES.get(status);

/** A list that the host has written anew. Each item has a `status`, and its text under `textKey`. */
export function wholeTodoList(list: unknown, textKey: string): TodoUpdate | undefined {
  if (!Array.isArray(list)) return undefined;
  const items = list.map(objectOf).map((item, index) => ({
    id: String(index),
    text: textOf(item[textKey]),
    status: todoStatus(item.status),
  }));
  return { isWholeList: true, items };
}
