import type { JSX } from "preact";
import type { BoardSnapshot } from "../../../server/live.ts";
import { hrefOf } from "../../data/links.ts";
import { Empty, Panel } from "../../parts/layout.tsx";
import { Paged } from "../../parts/paging.tsx";
import { Age, LongName } from "../../parts/text.tsx";
import { ReleaseClaim } from "./dialogs.tsx";
import { type AgentPlace, byName, isStaleOrGone, placesOf, type SnapshotAgent } from "./worktrees.ts";

const STATES: SnapshotAgent["state"][] = ["active", "waiting", "stale", "gone"];
const WORKTREES_SHOWN = 24;
/** With more agents than this, each gets a single line, so that twenty fit on a screen. */
const ROOMY_AGENTS_MAX = 10;

export function Agents({ snapshot: { agents, tasks } }: { snapshot: BoardSnapshot }): JSX.Element {
  const counts = STATES.map((state) => ({
    state,
    count: agents.filter((agent) => agent.state === state).length,
  }));
  const note = (
    <span class="row">
      {counts.map(
        ({ state, count }) =>
          count > 0 && (
            <span key={state} class={`state ${state}`}>
              {count} {state}
            </span>
          ),
      )}
    </span>
  );
  const titles = new Map(tasks.map(({ id, title }) => [id, title]));
  const places = placesOf(agents);
  return (
    <Panel title="Agents" note={note}>
      {agents.length === 0 && (
        <Empty title="No agent is here yet.">
          Run <code>waysign init</code>, then open an agent in any worktree of this repository.
        </Empty>
      )}
      <div class={agents.length > ROOMY_AGENTS_MAX ? "crowded" : undefined}>
        <Paged of="worktrees" items={places} limit={WORKTREES_SHOWN}>
          {(shown) => shown.map((place) => <Place key={place.title} place={place} titles={titles} />)}
        </Paged>
      </div>
    </Panel>
  );
}

type Titles = ReadonlyMap<string, string>;

function Place({
  place: { name, title, note, agents },
  titles,
}: {
  place: AgentPlace;
  titles: Titles;
}): JSX.Element {
  return (
    <div class="worktree">
      <div class="worktree-name" title={title}>
        <h3 aria-label={name}>
          <LongName name={name} />
        </h3>
        {note && <span class="clip note">{note}</span>}
      </div>
      <ul class="bare">
        {agents
          .toSorted((first, second) => byName(first.name, second.name))
          .map((agent) => (
            <AgentRow key={agent.name} agent={agent} titles={titles} />
          ))}
      </ul>
    </div>
  );
}

function AgentRow({ agent, titles }: { agent: SnapshotAgent; titles: Titles }): JSX.Element {
  const { name, host, state, tasks, last_post: post, command, last_seen: seen } = agent;
  return (
    <li class="agent">
      <b class={`state ${state}`} title={`${name} (${host})`}>
        <span class="clip">{name}</span>
      </b>
      <span class="seen clip note">
        <span class={state}>{state} · </span>
        <Age at={seen} />
      </span>
      <div class="held">
        {tasks.map((id) => (
          <a key={id} class="quiet" href={hrefOf.task(id)} title={titles.get(id)}>
            <span class="id">{id}</span>
            <span class="clip" dir="auto">
              {titles.get(id)}
            </span>
          </a>
        ))}
        {tasks.length === 0 && <span class="note">No task</span>}
      </div>
      <div class="latest">
        <span class="clip note" dir="auto" title={post?.text}>
          {post?.text}
        </span>
        {command && (
          <code class="clip" title={`Running: ${command.text}`}>
            $ {command.text}
          </code>
        )}
        {isStaleOrGone(agent) && tasks.map((id) => <ReleaseClaim key={id} task={id} holder={name} />)}
      </div>
    </li>
  );
}
