// Builds the address of the view for a task, a failure, a pitfall and so on.
import { addressOf } from "./hooks.ts";

const under = (folder: string, id: string): string => `${folder}/${encodeURIComponent(id)}`;

export const hrefOf = {
  task: (id: string): string => under("/tasks", id),
  failure: (fingerprint: string): string => under("/failures", fingerprint),
  pitfall: (id: string): string => under("/library/pitfalls", id),
  /** `section` is a heading, or the name that a search gives to a part of a section. */
  document: (id: string, namespace: string, section?: string): string =>
    addressOf(under("/library", id), { namespace, section }),
  card: (id: string): string => under("/playbooks", id),
  case: (id: string): string => addressOf("/review", { tab: "cases", case: id }),
  component: (id: string): string => addressOf("/playbooks", { component: id }),
};
