// What a backup holds of a project's shared tasks. Posts, mail and rosters are left out: they matter only for
// days, and a restore would deliver the mail again.
import * as z from "zod/mini";
import type { Erasure, Span } from "../../../coord/tasks/erasure.ts";
import { headSchema, lineSchema, name, planSchema, wholeNumber } from "./task-schemas.ts";

const ids = z.array(name);
const time = z.optional(z.iso.datetime());

export const spanSchema: z.ZodMiniType<Span> = z.object({
  host: z.optional(name),
  since: time,
  until: time,
});

export const erasureSchema: z.ZodMiniType<Erasure> = z.object({
  id: name,
  taskIds: ids,
  lineIds: ids,
  planIds: ids,
  messageIds: ids,
  span: z.optional(spanSchema),
});

export const taskRecord = z.object({
  kind: z.literal("task"),
  head: headSchema,
  /** In the log's order, each with the machine and the token that sent it. */
  lines: z.array(z.object({ line: lineSchema, machine: name, token: z.nullable(name) })),
  /** The lease of its holder's board. Null if nobody holds it. */
  leaseMs: z.nullable(wholeNumber),
  /** The highest number in its list. A task that must give way is put after that, so it displaces no other. */
  lastNumber: wholeNumber,
});

export const planRecord = z.object({ kind: z.literal("plan"), plan: planSchema });

export type StoredTask = Omit<z.output<typeof taskRecord>, "kind">;
