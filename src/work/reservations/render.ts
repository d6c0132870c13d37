import type { ResultOf } from "../../core/operations/operation.ts";
import { lines, table, wrap } from "../../core/terminal/layout.ts";
import type { reserve, unreserve } from "./operations.ts";

export function renderUnreserved(result: ResultOf<typeof unreserve>): string {
  const { ended } = result;
  return lines(
    wrap(ended.length > 0 ? `Ended: ${ended.join(", ")}` : "No reservation has ended."),
    renderReserved(result),
  );
}

export function renderReserved({ reservations }: ResultOf<typeof reserve>): string {
  if (reservations.length === 0) return "You have no reservations.";
  const columns = [
    { title: "RESERVED", shrinks: true, isName: true },
    { title: "BY", shrinks: true },
    { title: "FOR" },
  ];
  return table(
    columns,
    reservations.map(({ path, agent, task }) => [path, agent, task ?? "-"]),
  );
}
