import type { JSX } from "preact";
import type { BoardSnapshot } from "../../../server/live.ts";
import { type AgentPlace, byName, isStaleOrGone, placesOf, type SnapshotAgent } from "../../data/agents.ts";
import { hrefOf } from "../../data/links.ts";
import { Empty, Panel } from "../../parts/layout.tsx";
import { Paged } from "../../parts/paging.tsx";
import { Age, Badge, LongName } from "../../parts/text.tsx";
import { AssignToAgent, ReleaseClaim } from "../tasks/dialogs.tsx";

const STATES: SnapshotAgent["state"][] = ["active", "waiting", "stale", "gone"];
const WORKTREES_SHOWN = 24;
const BLOCKED_SHOWN = 2;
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
          {(shown) => shown.map((place) => <Place key={place.title} place={place} tasks={tasks} />)}
        </Paged>
      </div>
    </Panel>
  );
}

type Tasks = BoardSnapshot["tasks"];

function Place({
  place: { name, title, note, agents },
  tasks,
}: {
  place: AgentPlace;
  tasks: Tasks;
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
            <AgentRow key={agent.name} agent={agent} tasks={tasks} />
          ))}
      </ul>
    </div>
  );
}

function AgentRow({ agent, tasks }: { agent: SnapshotAgent; tasks: Tasks }): JSX.Element {
  const { name, host, state, last_post: post, command, last_seen: seen } = agent;
  const held = tasks.filter(({ id }) => agent.tasks.includes(id));
  const blocked = tasks.filter(({ blocked_agent }) => blocked_agent === name).slice(0, BLOCKED_SHOWN);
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
        {[...held, ...blocked].map(({ id, title, status, reason }) => (
          <a key={id} class="quiet" href={hrefOf.task(id)} title={reason ? `${title}: ${reason}` : title}>
            <span class="id">{id}</span>
            {status === "blocked" && <Badge tone="warn">blocked</Badge>}
            <span class="clip" dir="auto">
              {reason ?? title}
            </span>
          </a>
        ))}
        {held.length === 0 && (
          <span class="row note">
            {blocked.length === 0 && "No task"}
            {!isStaleOrGone(agent) && <AssignToAgent agent={name} />}
          </span>
        )}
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
        {isStaleOrGone(agent) &&
          held.map((task) => <ReleaseClaim key={task.id} task={task} buttonClass="small" />)}
      </div>
    </li>
  );
}
