import * as z from "zod/mini";
import {
  type Area,
  overlapsWithOthers,
  reservationsOf,
  reserve as reserveAreas,
  unreserve as unreserveAreas,
} from "../../../coord/reservations/reservations.ts";
import { WaysignError } from "../../core/errors.ts";
import { PATH_CHARS_MAX } from "../../core/limits.ts";
import type { Context } from "../../core/operations/context.ts";
import { list, text } from "../../core/operations/fields.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { oneLine } from "../../core/text/text.ts";
import type { KnowledgeContext } from "../../knowledge/context.ts";
import { refreshTasks } from "../sharing/open-list.ts";
import { reservationError } from "./refusals.ts";
import { reservationView } from "./views.ts";

const PATHS_PER_CALL_MAX = 200;
const OVERLAPS_SHOWN_MAX = 3;

export const pathList = (description: string) => list(text(description, PATH_CHARS_MAX), PATHS_PER_CALL_MAX);

/**
 * Resolves typed paths to areas. The glob code is loaded only if there are paths, which a claim often lacks.
 */
export async function areasOf({ workspace }: Context, paths: readonly string[] = []): Promise<Area[]> {
  if (paths.length === 0) return [];
  const { areaOf } = await import("./areas.ts");
  return paths.map((path) => areaOf(workspace, path));
}

/** A reservation on another machine refuses nothing, since this board hears of it seconds late. */
export function warnOfRemoteReservations(context: Context, areas: readonly Area[]): void {
  if (areas.length === 0) return;
  const overlaps = overlapsWithOthers(context.board, context.agent, areas).filter(({ by }) => by.isRemote);
  for (const { wanted, by } of overlaps.slice(0, OVERLAPS_SHOWN_MAX))
    context.warn(
      `${oneLine(wanted)} overlaps ${oneLine(by.path)}, which ${by.agent} has reserved on another board.`,
    );
}

export const reserve = defineOperation({
  name: "reserve",
  summary: "Tell other agents to keep out of some files.",
  input: z.object({ paths: pathList("Files, folders or globs").check(z.minLength(1, "must name a path")) }),
  async run(context: KnowledgeContext, { paths }) {
    const areas = await areasOf(context, paths);
    const { agent, board } = context;
    await refreshTasks(context);
    const refusal = reserveAreas(board, agent, areas);
    if (refusal) throw reservationError(refusal);
    warnOfRemoteReservations(context, areas);
    return { reservations: reservationsOf(board, agent).map(reservationView) };
  },
});

export const unreserve = defineOperation({
  name: "unreserve",
  summary: "End some of your reservations, or all.",
  input: z.object({ paths: z.optional(pathList("As they were reserved. Without any, all")) }),
  async run(context, { paths }) {
    const named = (await areasOf(context, paths)).map(({ path }) => path);
    const { agent, board } = context;
    const unknown = named.find((path) => !reservationsOf(board, agent).some((own) => own.path === path));
    if (unknown !== undefined) {
      throw new WaysignError("not_found", {
        message: `You have no reservation of ${oneLine(unknown)}.`,
        next: "Nothing changed. Name it as `waysign status --all` shows it, or name none to end all of yours.",
      });
    }
    const ended = unreserveAreas(board, agent, named.length > 0 ? named : undefined);
    return { reservations: reservationsOf(board, agent).map(reservationView), ended };
  },
});
