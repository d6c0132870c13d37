import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { folderOf, plural } from "../../../../../core/text/text.ts";
import type { BoardSnapshot } from "../../../server/live.ts";
import { byFolder } from "../../data/agents.ts";
import { useAction } from "../../data/hooks.ts";
import { Empty, Panel } from "../../parts/layout.tsx";
import { Paged } from "../../parts/paging.tsx";
import { ErrorNotice } from "../../parts/request-state.tsx";
import { Age, LongName } from "../../parts/text.tsx";

type Conflict = BoardSnapshot["conflicts"][number];
type Pair = readonly [string, string];

/** With more worktrees the grid's cells would be too small. Those with a conflict are chosen first. */
const WORKTREES_MAX = 16;
const FILES_SHOWN = 4;

const between = (conflicts: readonly Conflict[], pair: Pair): Conflict[] =>
  conflicts.filter(({ worktrees }) => pair.every((side) => worktrees.includes(side)));

export function Radar({
  snapshot: { agents, conflicts, scanned_at: scannedAt },
}: {
  snapshot: BoardSnapshot;
}): JSX.Element {
  const [pair, setPair] = useState<Pair>();
  const { isBusy, error, run } = useAction();
  const all = new Set([
    ...conflicts.flatMap(({ worktrees }) => worktrees),
    ...agents.flatMap(({ worktree }) => worktree ?? []),
  ]);
  const worktrees = [...all].slice(0, WORKTREES_MAX).sort(byFolder);
  const ofPair = pair ? between(conflicts, pair) : [];
  const scan = () =>
    run("conflicts", {}, (found) => `The scan found ${plural(found.conflicts.length, "conflict")}.`);

  return (
    <Panel
      title="Conflict radar"
      note={
        scannedAt && (
          <>
            scanned <Age at={scannedAt} />
          </>
        )
      }
      actions={
        <button type="button" class="small" aria-disabled={isBusy} onClick={scan}>
          {isBusy ? "Scanning…" : "Scan now"}
        </button>
      }
    >
      <ErrorNotice error={error} />
      {worktrees.length < 2 ? (
        <Empty title="The radar needs two worktrees.">
          Make another with <code>git worktree add</code>. Files that would conflict then show here, before
          anybody commits.
        </Empty>
      ) : (
        <div class="padded stack tight">
          <Grid worktrees={worktrees} conflicts={conflicts} pair={pair} choose={setPair} />
          {all.size > worktrees.length && (
            <p class="note">
              These are {worktrees.length} of <a href="/worktrees">{all.size} worktrees</a>.
            </p>
          )}
          {conflicts.length > 0 ? (
            <Files conflicts={ofPair.length > 0 ? ofPair : conflicts} />
          ) : (
            <p class="note">
              {scannedAt ? "The last scan found no conflict." : "There has been no scan yet."}
            </p>
          )}
        </div>
      )}
    </Panel>
  );
}

interface GridProps {
  worktrees: string[];
  conflicts: Conflict[];
  pair: Pair | undefined;
  choose(pair: Pair | undefined): void;
}

function Grid({ worktrees, conflicts, pair, choose }: GridProps): JSX.Element {
  function cellOf(own: Pair): JSX.Element {
    const found = own[0] === own[1] ? undefined : between(conflicts, own);
    if (!found?.length) return <td key={own[1]} class={found ? "clear" : "self"} />;
    const isChosen = own.every((side) => pair?.includes(side));
    const label = `${plural(found.length, "conflict")} between ${own.map(folderOf).join(" and ")}`;
    return (
      <td key={own[1]}>
        <button
          type="button"
          class={found.some(({ quiet }) => !quiet) ? "loud" : "hushed"}
          aria-label={label}
          title={label}
          aria-pressed={isChosen}
          onClick={() => choose(isChosen ? undefined : own)}
        >
          {found.length}
        </button>
      </td>
    );
  }
  return (
    <table class="radar" style={{ "--worktrees": worktrees.length }} aria-label="Conflicts between worktrees">
      <thead>
        <tr>
          <td />
          {worktrees.map((path, index) => (
            <th key={path} scope="col" title={folderOf(path)}>
              {index + 1}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {worktrees.map((path, index) => (
          <tr key={path}>
            <th scope="row" title={path} aria-label={folderOf(path)}>
              <LongName name={folderOf(path)} /> <span class="id">{index + 1}</span>
            </th>
            {worktrees.map((other) => cellOf([path, other]))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Files({ conflicts }: { conflicts: Conflict[] }): JSX.Element {
  return (
    <Paged of="conflicts" items={conflicts} limit={FILES_SHOWN}>
      {(shown) => (
        <ul class="bare">
          {shown.map(({ path, worktrees, quiet }, index) => (
            <li key={index} class="row apart">
              <span class="path">{path}</span>
              <span class="note">
                {worktrees.map(folderOf).join(" × ")}
                {quiet && `, not announced (${quiet.replace("_", " ")})`}
              </span>
            </li>
          ))}
        </ul>
      )}
    </Paged>
  );
}
