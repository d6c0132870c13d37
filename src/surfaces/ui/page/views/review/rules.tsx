// The lists of standing, proposed and rejected rules.
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { Result } from "../../data/api.ts";
import { useQuery, useRequest } from "../../data/hooks.ts";
import { hrefOf } from "../../data/links.ts";
import { Dialog } from "../../parts/forms.tsx";
import { Empty, Panel, Table } from "../../parts/layout.tsx";
import { Paged } from "../../parts/paging.tsx";
import { ErrorNotice, Loaded } from "../../parts/request-state.tsx";
import { Badge, TextWithCode } from "../../parts/text.tsx";
import { useDecisions } from "./decide.tsx";
import { promotionKey } from "./items.tsx";

type RuleLists = Result<"rules/list">;
type Proposal = RuleLists["proposed"][number];

const COLUMNS = ["Rule", "Pitfall", "Hits", "Action"];
const SHOWN = 15;

export function Rules(): JSX.Element {
  const request = useRequest("rules/list", {});
  const { hrefWith } = useQuery();
  const { error, run } = useDecisions(request.reload);
  const reconsider = ({ id, digest }: Proposal) =>
    run("rules/reconsider", { id, seen: digest, yes: true }, ({ proposed }) =>
      proposed.some((one) => one.id === id)
        ? "The rule is proposed again."
        : "The rule is no longer rejected. Its pitfall does not call for one at present.",
    ).then((result) => result && request.reload());

  return (
    <Loaded request={request}>
      {(lists) => (
        <>
          <Standing lists={lists} reload={request.reload} />
          <Proposals title="Proposed" proposals={lists.proposed}>
            {({ id }) => <a href={hrefWith({ tab: undefined, item: promotionKey(id) })}>Decide</a>}
          </Proposals>
          <ErrorNotice error={error} />
          <Proposals title="Rejected" proposals={lists.rejected}>
            {(proposal) => (
              <button type="button" class="small" onClick={() => reconsider(proposal)}>
                Reconsider
              </button>
            )}
          </Proposals>
        </>
      )}
    </Loaded>
  );
}

function Standing({
  lists: { rules, budget, path },
  reload,
}: {
  lists: RuleLists;
  reload(): void;
}): JSX.Element {
  const [demoting, setDemoting] = useState<string>();
  const rowOf = ({ id, text, title, hits, obsolete }: RuleLists["rules"][number]) => [
    <div key="rule">
      <TextWithCode text={text} />
      {obsolete && (
        <p class="note">
          <Badge tone="warn">obsolete</Badge> {obsolete}
        </p>
      )}
    </div>,
    id && title !== null ? <PitfallLink id={id} title={title} /> : (id ?? "None: written by hand"),
    hits,
    id && (
      <button type="button" class="small" aria-haspopup="dialog" onClick={() => setDemoting(id)}>
        Demote…
      </button>
    ),
  ];
  const asked = rules.find(({ id }) => id === demoting);
  return (
    <Panel title="Standing" note={`${rules.length} of ${budget}, in ${path}`}>
      {rules.length > 0 ? (
        <Paged of="standing rules" items={rules} limit={SHOWN}>
          {(shown) => <Table columns={COLUMNS} rows={shown.map(rowOf)} />}
        </Paged>
      ) : (
        <Empty title="There is no standing rule.">A pitfall that keeps being hit is proposed as one.</Empty>
      )}
      {demoting && (
        <Dialog
          title="Take this rule from every agent's instructions?"
          confirm="Demote"
          submit={async (_, run) =>
            !asked ||
            run(
              "rules/demote",
              { id: demoting, seen: asked.digest, yes: true },
              () => "The rule is taken out.",
            ).finally(reload)
          }
          onClose={() => setDemoting(undefined)}
        >
          <p class="words">{asked?.text ?? "It is no longer a rule."}</p>
        </Dialog>
      )}
    </Panel>
  );
}

interface ProposalsProps {
  title: string;
  proposals: Proposal[];
  /** Draws what can be done with one of them. */
  children(proposal: Proposal): ComponentChildren;
}

function Proposals({ title, proposals, children }: ProposalsProps): JSX.Element | null {
  if (proposals.length === 0) return null;
  const rowOf = (one: Proposal) => [
    <TextWithCode key="rule" text={one.rule || "Its pitfall has no line of prevention."} />,
    <PitfallLink key="pitfall" id={one.id} title={one.title} />,
    one.hits,
    children(one),
  ];
  return (
    <Panel title={title} note={proposals.length}>
      <Paged of={`${title.toLowerCase()} rules`} items={proposals} limit={SHOWN}>
        {(shown) => <Table columns={COLUMNS} rows={shown.map(rowOf)} />}
      </Paged>
    </Panel>
  );
}

function PitfallLink({ id, title }: { id: string; title: string }): JSX.Element {
  return (
    <a class="quiet" href={hrefOf.pitfall(id)}>
      {title || id}
    </a>
  );
}
