import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { FailureRow } from "../../../../../fixes/failure-view.ts";
import { useRequest } from "../../data/hooks.ts";
import { Dialog } from "../../parts/forms.tsx";
import { Empty } from "../../parts/layout.tsx";
import { MainList, useAddressedPaging } from "../../parts/paging.tsx";
import { Loaded } from "../../parts/request-state.tsx";
import { Age } from "../../parts/text.tsx";
import { Found, NoneFound } from "./filter.tsx";
import { RecordDialog } from "./fix-dialogs.tsx";

const ACTIONS = { record: "Record a fix", remove: "Remove…" };

/** The failures that were only asked about. The knowledge base lacks them, so they have no view to link to. */
export function Pending({ search }: { search: string | undefined }): JSX.Element {
  const { limit, offset } = useAddressedPaging();
  const request = useRequest("list", { kind: "pending", search, limit, offset });
  const [open, setOpen] = useState<{ action: string; failure: FailureRow }>();
  const close = (): void => setOpen(undefined);
  const rowOf = (failure: FailureRow) => [
    failure.headline,
    failure.tool,
    <Age key="seen" at={failure.last_seen} />,
    <span key={failure.fingerprint} class="row">
      {Object.entries(ACTIONS).map(([action, label]) => (
        <button
          key={action}
          type="button"
          class="small"
          aria-haspopup="dialog"
          onClick={() => setOpen({ action, failure })}
        >
          {label}
        </button>
      ))}
    </span>,
  ];
  return (
    <>
      <Found total={request.value?.total} />
      <Loaded request={request}>
        {({ failures, total, more }) => (
          <MainList
            of="failures"
            extent={total ?? more}
            columns={["Failure", "Tool", "Asked", "Actions"]}
            rows={failures.map(rowOf)}
          >
            {search ? (
              <NoneFound />
            ) : (
              <Empty title="No failure is here.">
                An error that <code>recall</code> or <a href="/matcher">the matcher</a> finds no fix for is
                listed here.
              </Empty>
            )}
          </MainList>
        )}
      </Loaded>
      {open?.action === "record" && (
        <RecordDialog failure={open.failure} reload={request.reload} onClose={close} />
      )}
      {open?.action === "remove" && (
        <Dialog
          title="Remove this from the list?"
          confirm="Remove"
          isDangerous
          submit={(_, run) =>
            run(
              "forget",
              { fingerprint: open.failure.fingerprint, pending: true, yes: true },
              () => "It is removed from this board's list.",
            )
          }
          onDone={request.reload}
          onClose={close}
        >
          <p class="brief">{open.failure.headline}</p>
          <p class="note">
            What was pasted is erased from this board. If agents have hit this failure too, that record stays.
          </p>
        </Dialog>
      )}
    </>
  );
}
