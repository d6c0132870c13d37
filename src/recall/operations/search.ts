import * as z from "zod/mini";
import { allTasks } from "../../../coord/tasks/task.ts";
import { APPROXIMATE_MATCHES_MAX, SEARCH_CHARS_MAX } from "../../core/limits.ts";
import { choice, count, flag, text } from "../../core/operations/fields.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import type { Typo } from "../../core/search/typos.ts";
import { occurrenceOf } from "../../fixes/capture/occurrence.ts";
import { scopeField, scopeOf } from "../../guides/playbooks/operations/scope-field.ts";
import type { KnowledgeContext } from "../../knowledge/context.ts";
import { searchedNamespaces } from "../../knowledge/library/namespace-fields.ts";
import { DOCUMENT_KINDS } from "../../knowledge/library/types.ts";
import { TITLE_CHARS_MAX } from "../../work/tasks/limits.ts";
import { currentBoard } from "../../work/tasks/operations/task-file-sync.ts";
import { searchTasks } from "../../work/tasks/search.ts";
import { type TaskView, taskView } from "../../work/tasks/views.ts";
import { SEARCH_MATCHES_MAX, SEARCH_OFFSET_MAX, SEARCH_TASKS_BESIDE_MAX } from "../limits.ts";
import { type AnyMatch, boardPacket, type Packet } from "../packet/packet.ts";
import { type PacketPage, type SearchRequest, search as searchPacket } from "../packet/search.ts";
import { sourcesOf, unlessPlaybooksFailed } from "./recall.ts";

const SEARCH_KINDS = ["failure", "pitfall", "playbook", ...DOCUMENT_KINDS, "task"] as const;

export type TaskMatch = TaskView & Pick<AnyMatch, "match"> & { typos: Typo[] };

export interface SearchResult extends Packet {
  /**
   * Tasks are no knowledge, and so are not ranked among the matches. The first page has the first few, and
   * the kind `task` pages through them all.
   */
  tasks: TaskMatch[];
  /** How many tasks match, listed or not. */
  task_count: number;
  /** The `offset` of the next page, or null on the last. */
  next_offset: number | null;
}

export const search = defineOperation({
  name: "search",
  summary: "Find fixes, pitfalls, library sources and tasks.",
  input: z.object({
    query: text("An id, error code, message, command, tool, or words", SEARCH_CHARS_MAX),
    kind: z.optional(choice("Only this kind", SEARCH_KINDS)),
    exact: flag("Only exact matches"),
    with_fix: flag("Only matches with a fix that agents are offered"),
    limit: z.optional(
      count(`At most this many (default: ${APPROXIMATE_MATCHES_MAX})`, 1, SEARCH_MATCHES_MAX),
    ),
    offset: z.optional(count("Skip this many first", 0, SEARCH_OFFSET_MAX)),
    namespace: searchedNamespaces,
    set: scopeField,
  }),
  async run(context: KnowledgeContext, input): Promise<SearchResult> {
    const {
      query,
      kind,
      exact: onlyExact,
      with_fix: onlyFixed,
      limit = APPROXIMATE_MATCHES_MAX,
      offset = 0,
    } = input;
    const end = offset + limit;
    const findTasks = async (forgivesTypos: boolean): Promise<TaskMatch[]> =>
      onlyFixed
        ? []
        : (await tasksFor(context, query, forgivesTypos)).filter(
            ({ match }) => !onlyExact || match === "exact",
          );
    function nextOffset(more: boolean): number | null {
      if (more && end > SEARCH_OFFSET_MAX)
        context.warn("There are more matches than can be paged through. Add a word or a filter.");
      return more && end <= SEARCH_OFFSET_MAX ? end : null;
    }

    if (kind === "task") {
      context.heartbeatIfRegistered();
      const tasks = await findTasks(true);
      const page = { tasks: tasks.slice(offset, end), task_count: tasks.length };
      return { ...boardPacket([]), ...page, next_offset: nextOffset(tasks.length > end) };
    }
    const { packet, more, isSpeltRight } = await packetPageFor(context, query, {
      ...{ kind, onlyExact, onlyFixed, limit, offset },
      namespaces: input.namespace,
      scope: scopeOf(input.set, context.workspace.redact),
    });
    const tasks = kind || offset > 0 ? [] : await findTasks(!isSpeltRight);
    return {
      ...unlessPlaybooksFailed(packet, offset + packet.matches.length + tasks.length > 0),
      tasks: tasks.slice(0, Math.min(limit, SEARCH_TASKS_BESIDE_MAX)),
      task_count: tasks.length,
      next_offset: nextOffset(more),
    };
  },
});

export function packetPageFor(
  context: KnowledgeContext,
  query: string,
  options: Omit<SearchRequest, "text" | "fingerprint">,
): Promise<PacketPage> {
  const { workspace } = context;
  const asFailure = occurrenceOf(workspace, { output: query })?.failure;
  const fingerprint = asFailure?.signature ? asFailure.fingerprint : undefined;
  return searchPacket(sourcesOf(context), { text: workspace.redact(query).trim(), fingerprint, ...options });
}

/** Exact ones come first, then open ones before finished ones, and of each the latest. */
async function tasksFor(
  context: KnowledgeContext,
  query: string,
  forgivesTypos: boolean,
): Promise<TaskMatch[]> {
  // Tasks are on a board, and a caller over HTTP has none.
  if (context.service || query.length > TITLE_CHARS_MAX) return [];
  const all = allTasks(await currentBoard(context)).reverse();
  const openFirst = all.sort(
    (first, second) => Number(first.status === "done") - Number(second.status === "done"),
  );
  const { tasks, exact, typos } = searchTasks(openFirst, query, { forgivesTypos });
  return tasks.map((task) => ({
    ...taskView(task),
    match: exact.has(task) ? "exact" : "approximate",
    typos,
  }));
}
