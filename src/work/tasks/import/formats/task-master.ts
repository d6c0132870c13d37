// Reads Task Master's tasks.json. It has a list of tasks for each tag, or in its older form a single list.
import * as z from "zod/mini";
import { DEFAULT_PRIORITY } from "../../../../../coord/tasks/task.ts";
import { badPlan, isClosed, type Plan, type PlanTask } from "../plan.ts";
import {
  isObject,
  joinedTexts,
  optionalList,
  optionalText,
  parseRecords,
  recordId,
  timeOf,
} from "./records.ts";
import { priorityCalled, statusFields } from "./words.ts";

const DEFAULT_TAG = "master";

const subtask = z.object({
  id: recordId,
  title: z.string(),
  description: optionalText,
  details: optionalText,
  testStrategy: optionalText,
  status: optionalText,
  priority: optionalText,
  dependencies: optionalList(recordId),
  updatedAt: optionalText,
});
const task = z.extend(subtask, { subtasks: optionalList(subtask) });

/** The lists of tasks by tag. There are none if the value is not a file of Task Master's. */
export function taskMasterLists(value: unknown): Map<string, unknown[]> {
  if (!isObject(value)) return new Map();
  const tagged = Array.isArray(value.tasks) ? { [DEFAULT_TAG]: value } : value;
  const lists = Object.entries(tagged).flatMap(([tag, list]): [string, unknown[]][] =>
    isObject(list) && Array.isArray(list.tasks) ? [[tag, list.tasks]] : [],
  );
  // Other programs have a tasks.json too, such as VS Code.
  const isTask = (record: unknown): boolean => isObject(record) && "id" in record && "title" in record;
  return new Map(lists.some(([, tasks]) => tasks.some(isTask)) ? lists : []);
}

export function readTaskMaster(lists: ReadonlyMap<string, unknown[]>, onlyTag?: string): Plan {
  if (onlyTag !== undefined && !lists.has(onlyTag))
    throw badPlan("The file has no such tag", "See its tags with `task-master tags`.");
  const tasks = [...lists]
    .filter(([tag]) => tag === (onlyTag ?? tag))
    .flatMap(([tag, list]) =>
      parseRecords("task-master", task, list).flatMap((one) => withSubtasks(one, tag)),
    );
  return { format: "task-master", tasks, skipped: [] };
}

function withSubtasks(record: z.output<typeof task>, tag: string): PlanTask[] {
  const tagged = (id: string): string => (tag === DEFAULT_TAG ? id : `${tag}/${id}`);
  const parent: PlanTask = {
    ...fieldsOf(record),
    tag,
    id: tagged(record.id),
    priority: priorityCalled(record.priority) ?? DEFAULT_PRIORITY,
    after: (record.dependencies ?? []).map(tagged),
  };
  // A subtask's id is "2" or, with its parent's, "3.2".
  const fullId = (id: string): string => (id.includes(".") ? id : `${record.id}.${id}`);
  const siblings = new Set(record.subtasks?.map(({ id }) => fullId(id)));
  const subtasks = (record.subtasks ?? []).map((part): PlanTask => {
    const isSibling = (id: string): boolean => siblings.has(fullId(id)) && fullId(id) !== fullId(part.id);
    const fields = fieldsOf(part);
    // Task Master offers no subtask of a task that is closed, blocked or deferred.
    const followsParent = !isClosed(fields.status) && !["todo", "doing", undefined].includes(parent.status);
    return {
      ...fields,
      ...(followsParent && { status: parent.status }),
      tag,
      id: tagged(fullId(part.id)),
      priority: priorityCalled(part.priority) ?? parent.priority,
      after: (part.dependencies ?? []).map((id) => tagged(isSibling(id) ? fullId(id) : id)),
      parentId: parent.id,
    };
  });
  return [parent, ...subtasks];
}

function fieldsOf(record: z.output<typeof subtask>): PlanTask {
  return {
    title: record.title,
    description: joinedTexts(record.description, {
      Details: record.details,
      "Test strategy": record.testStrategy,
    }),
    ...statusFields(record.status || "pending"),
    updatedAtMs: timeOf(record.updatedAt),
  };
}
