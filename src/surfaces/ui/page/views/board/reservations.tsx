import type { JSX } from "preact";
import type { BoardSnapshot } from "../../../server/live.ts";
import { Empty, Panel } from "../../parts/layout.tsx";
import { Paged } from "../../parts/paging.tsx";

const SHOWN = 8;

export function Reservations({ reservations }: Pick<BoardSnapshot, "reservations">): JSX.Element {
  return (
    <Panel title="Reservations">
      {reservations.length === 0 && (
        <Empty title="No file is reserved.">
          An agent keeps others out with <code>waysign reserve PATH</code>.
        </Empty>
      )}
      <Paged of="reservations" items={reservations} limit={SHOWN}>
        {(shown) => (
          <ul class="lines">
            {shown.map(({ path, agent, task }) => (
              <li key={`${agent} ${path}`} class="row apart">
                <span class="path">{path}</span>
                <span class="note">
                  {agent}
                  {task && `, ${task}`}
                </span>
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </Panel>
  );
}
