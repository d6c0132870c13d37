import * as z from "zod/mini";
import { WaysignError } from "../../base/errors.ts";
import { offerFailure } from "../../memory/failures.ts";
import { sight } from "../../memory/sighting.ts";
import { recall as recallPacket } from "../../recall/packet.ts";
import { wakeDaemon } from "../../sync/daemon/wake.ts";
import { defineOperation } from "../operation.ts";

export const recall = defineOperation({
  name: "recall",
  summary: "Look up the fix for a failure's output.",
  input: z.object({
    text: z.string("must be text"),
    command: z.optional(z.string("must be text").check(z.describe("The command that failed"))),
  }),
  async run(context, { text, command }) {
    const { workspace } = context;
    const sighting = /\S/.test(text) && sight(workspace, { output: text, command });
    if (!sighting) {
      throw new WaysignError("bad_input", {
        message: "There is no failure output to look up.",
        next: "Pipe it in, as in `npm test 2>&1 | waysign recall`.",
      });
    }
    context.noteReader();
    const packet = await recallPacket(context.board, sighting, () => context.synced());
    if (!packet.capture) wakeDaemon(workspace);
    else if (!context.ifWritable(() => offerFailure(context.board, sighting))) {
      context.warn(
        "The board cannot be written, so `waysign fix` will not know this failure until it is recorded.",
      );
    }
    return packet;
  },
});
