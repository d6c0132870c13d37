// The paths that `reserve` and `claim` are given.
import { type Area, overlapsWithOthers } from "../../../coord/reservations/reservations.ts";
import { PATH_CHARS_MAX } from "../../core/limits.ts";
import type { Context } from "../../core/operations/context.ts";
import { list, text } from "../../core/operations/fields.ts";
import { oneLine } from "../../core/text/text.ts";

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
