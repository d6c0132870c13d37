// A board that is cut off cannot hear that its tasks were taken, but it can tell that its lease has run out.
import type { Board } from "../board.ts";
import { defineFact } from "../facts.ts";
import { notify } from "../mail.ts";
import { membershipOf } from "../membership.ts";
import { selectTasks, taskLabel } from "../tasks/task.ts";

/** The time of the last renewal before the silence of which the holders have been told. */
const toldOfSilence = defineFact<number>("told of silence");

/** Tells each holder once for each silence that has outlasted the lease. */
export function notifyIfCutOff(board: Board): void {
  board.write(({ wallMs }) => {
    const { last, failure } = membershipOf(board) ?? {};
    if (!last || !failure || wallMs - last.atMs <= board.runtime.staleAfterMs) return;
    if (toldOfSilence.read(board) === last.atMs) return;
    toldOfSilence.write(board, last.atMs);
    for (const { uid, number, holderId } of selectTasks(board, "WHERE holder_id IS NOT NULL")) {
      const text = `This board has been cut off from the team's list for longer than its lease, so another machine may have taken ${taskLabel(number)}. You will be told if one has.`;
      if (holderId) notify(board, holderId, text, { taskUid: uid });
    }
  });
}
