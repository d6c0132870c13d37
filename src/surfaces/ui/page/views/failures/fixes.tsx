import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Result } from "../../data/api.ts";
import { Empty, Panel } from "../../parts/layout.tsx";
import { Paged } from "../../parts/paging.tsx";
import { Warnings } from "../../parts/request-state.tsx";
import { FixCard, type ShownFix } from "./fix-card.tsx";
import { EditDialog, RecordDialog } from "./fix-dialogs.tsx";

const FIXES_SHOWN = 5;

export function Fixes({ shown, reload }: { shown: Result<"show">; reload(): void }): JSX.Element {
  const { failure } = shown;
  const { fixes } = failure;
  const [isRecording, setRecording] = useState(false);
  const [edited, setEdited] = useState<ShownFix>();
  const record = (
    <button type="button" class="small" aria-haspopup="dialog" onClick={() => setRecording(true)}>
      Record a fix
    </button>
  );
  return (
    <Panel title="Fixes" note="Approved ones first, and then by trust" actions={record}>
      <Warnings texts={whyWithheld(shown)} />
      {fixes.length === 0 && (
        <Empty title="It has no fix yet.">
          Record one, or wait: when the command passes for an agent, what it did becomes a fix.
        </Empty>
      )}
      <Paged of="fixes" items={fixes} limit={FIXES_SHOWN}>
        {(some) =>
          some.map((fix) => <FixCard key={fix.id} fix={fix} onEdit={() => setEdited(fix)} reload={reload} />)
        }
      </Paged>
      {isRecording && <RecordDialog failure={failure} reload={reload} onClose={() => setRecording(false)} />}
      {edited && (
        <EditDialog
          fix={fixes.find(({ id }) => id === edited.id) ?? edited}
          reload={reload}
          onClose={() => setEdited(undefined)}
        />
      )}
    </Panel>
  );
}

/** The reasons, beyond each fix's own state, for which agents do not get the fixes that are listed. */
function whyWithheld({ failure, approved_only: isApprovedOnly }: Result<"show">): string[] {
  const { fixes, muted } = failure;
  return [
    fixes.length > 0 &&
      failure.fix_count === 0 &&
      "Agents are offered none of these, so it counts as having no fix.",
    muted && "It is muted, so agents in this clone get no notice of it. `waysign mute` lists what is muted.",
    isApprovedOnly &&
      fixes.some(({ approved }) => !approved) &&
      "With `learning.approved_only`, a fix needs approval before agents get it.",
  ].filter((reason) => reason !== false);
}
