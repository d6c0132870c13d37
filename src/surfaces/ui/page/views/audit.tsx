import type { JSX } from "preact";
import { clip } from "../../../../core/text/text.ts";
import { withToken } from "../../../../fixes/fix-view.ts";
import type { AuditEntry } from "../../../../knowledge/model/audit.ts";
import { useRequest } from "../data/hooks.ts";
import { hrefOf } from "../data/links.ts";
import { Empty, View } from "../parts/layout.tsx";
import { MainList, useAddressedPaging } from "../parts/paging.tsx";
import { Loaded } from "../parts/request-state.tsx";
import { Age, Badge, type Tone } from "../parts/text.tsx";

const COLUMNS = ["When", "Who", "Machine", "Action", "Subject"];
const TITLE_CHARS_MAX = 160;
const TONES: Partial<Record<AuditEntry["action"], Tone>> = {
  approved: "good",
  rejected: "warn",
  forgot: "bad",
};

export function Audit(): JSX.Element {
  const paging = useAddressedPaging();
  return (
    <View title="Audit" note="Who approved, edited, deleted or restored what">
      <Loaded request={useRequest("audit", { limit: paging.limit, offset: paging.offset })}>
        {({ entries, more }) => (
          <MainList of="the audit log" extent={more} columns={COLUMNS} rows={entries.map(rowOf)}>
            <Empty title="The audit log is empty.">
              Approve or reject something in <a href="/review">the review queue</a>, and it is entered here.
            </Empty>
          </MainList>
        )}
      </Loaded>
    </View>
  );
}

function rowOf(entry: AuditEntry) {
  const { at, agent, machine, token, action } = entry;
  const act = <Badge tone={TONES[action]}>{action.replace("_", " ")}</Badge>;
  return [
    <Age key="at" at={at} />,
    withToken(agent, token),
    machine,
    act,
    <Subject key="subject" {...entry} />,
  ];
}

/** What no longer exists has no link, and is known only by the id in the log. */
function Subject({ subject, links = [] }: AuditEntry): JSX.Element {
  if (links.length === 0) return <>{subject}</>;
  return (
    <div>
      {links.map(({ kind, id, title }, index) => (
        <p key={index}>
          <a href={hrefOf[kind](id)}>{clip(title, TITLE_CHARS_MAX)}</a>
        </p>
      ))}
      <p class="note">{subject}</p>
    </div>
  );
}
