import * as z from "zod/mini";
import {
  reservationsOf,
  reserve as reserveAreas,
  unreserve as unreserveAreas,
} from "../../../coord/reservations/reservations.ts";
import { WaysignError } from "../../core/errors.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { oneLine } from "../../core/text/text.ts";
import type { KnowledgeContext } from "../../knowledge/context.ts";
import { refreshTasks } from "../sharing/open-list.ts";
import { areasOf, pathList, warnOfRemoteReservations } from "./paths.ts";
import { reservationError } from "./refusals.ts";
import { reservationView } from "./views.ts";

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
