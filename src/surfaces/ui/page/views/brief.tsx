// The brief that each new agent gets, and the failures that a person has taken out of it.
import type { JSX } from "preact";
import { useAction, useRequest } from "../data/hooks.ts";
import { hrefOf } from "../data/links.ts";
import { Empty, Panel, View } from "../parts/layout.tsx";
import { Paged } from "../parts/paging.tsx";
import { ErrorNotice, Loaded } from "../parts/request-state.tsx";
import { TextWithCode } from "../parts/text.tsx";

export function Brief(): JSX.Element {
  const request = useRequest("brief", {});
  const { isBusy, error, run } = useAction();
  function line(text: string, failure: string, undo: boolean): JSX.Element {
    const done = undo
      ? "Agents are told of it again."
      : "It is muted: agents on this board are no longer told of it.";
    const mute = () => run("mute", { fingerprint: failure, undo }, () => done).then(request.reload);
    return (
      <li key={`${failure} ${text}`} class="row apart">
        <a class="quiet grow" href={hrefOf.failure(failure)}>
          <TextWithCode text={text} />
        </a>
        <button type="button" class="small" aria-disabled={isBusy} onClick={mute}>
          {undo ? "Put back" : "Take out"}
        </button>
      </li>
    );
  }
  return (
    <View title="Brief" note="What a new agent in this worktree is told at its start">
      <ErrorNotice error={error} />
      <Loaded request={request}>
        {({ lines, muted }) => (
          <>
            <Panel title="Often hit here" note="Taking a line out also stops the notices about its failure">
              {lines.length === 0 && (
                <Empty title="The brief is empty.">
                  A cause gets a line once three sessions have hit it, and two have got past it.
                </Empty>
              )}
              <ul class="lines">{lines.map(({ text, failure }) => line(text, failure, false))}</ul>
            </Panel>
            {muted.length > 0 && (
              <Panel title="Muted">
                <Paged of="muted failures" items={muted}>
                  {(shown) => (
                    <ul class="lines">
                      {shown.map(({ headline, failure }) => line(headline ?? failure, failure, true))}
                    </ul>
                  )}
                </Paged>
              </Panel>
            )}
          </>
        )}
      </Loaded>
    </View>
  );
}
