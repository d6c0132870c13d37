// The agents that cannot go on without their person, each with its question and a box for the answer.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { folderOf } from "../../../../../core/text/text.ts";
import { NEED_LABELS } from "../../../../../work/needs/labels.ts";
import type { BoardSnapshot } from "../../../server/live.ts";
import type { SnapshotAgent } from "../../data/agents.ts";
import { useAction } from "../../data/hooks.ts";
import { hrefOf } from "../../data/links.ts";
import { onSubmit } from "../../parts/forms.tsx";
import { Panel } from "../../parts/layout.tsx";
import { ErrorNotice, Warnings } from "../../parts/request-state.tsx";
import { Age, linksTo, TextWithCode } from "../../parts/text.tsx";
import { sentText } from "../mail/send.tsx";

type Need = BoardSnapshot["needs"][number];

/**
 * The answers that the person has begun, by agent, each with the need that it answers. They outlast a visit to
 * another view, and the need itself.
 */
const drafts = new Map<string, { need: Need; text: string }>();

export function Needs({ snapshot: { needs, agents } }: { snapshot: BoardSnapshot }): JSX.Element | null {
  const [, setEdits] = useState(0);
  const ended = [...drafts.values()].flatMap(({ need }) =>
    needs.some(({ name }) => name === need.name) ? [] : need,
  );
  if (needs.length + ended.length === 0) return null;
  return (
    <Panel title="Needs you" note={needs.length}>
      <ul class="needs bare">
        {[...needs, ...ended].map((need) => (
          <NeedCard
            key={need.name}
            need={need}
            hasEnded={ended.includes(need)}
            agent={agents.find(({ name }) => name === need.name)}
            onEdit={() => setEdits((edits) => edits + 1)}
          />
        ))}
      </ul>
    </Panel>
  );
}

interface CardProps {
  need: Need;
  hasEnded: boolean;
  agent: SnapshotAgent | undefined;
  onEdit(): void;
}

function NeedCard(props: CardProps): JSX.Element {
  const { need, agent } = props;
  const { name, kind, text, since, in_host: isInHost, unread_answer: answer } = need;
  const place = agent?.worktree && ` (${agent.host}, in ${folderOf(agent.worktree)})`;
  return (
    <li class="stack tight">
      <div class="row apart note">
        <span class="row">
          <span>
            <b>{name}</b> {NEED_LABELS[kind]}
          </span>
          {linksTo(agent?.tasks ?? [], hrefOf.task)}
        </span>
        <Age at={since} />
      </div>
      <p class="words">{kind === "permission" ? <code>{text}</code> : <TextWithCode text={text} />}</p>
      {answer !== null && <p class="note words">It has yet to read your mail: {answer}</p>}
      {isInHost && <p class="note">This can be answered only in its terminal{place}.</p>}
      {(!isInHost || drafts.has(name)) && <Answer {...props} />}
    </li>
  );
}

function Answer({ need, hasEnded, onEdit }: CardProps): JSX.Element {
  const { isBusy, error, run } = useAction();
  const draft = drafts.get(need.name);
  function edit(text: string): void {
    if (text) drafts.set(need.name, { need: draft?.need ?? need, text });
    else drafts.delete(need.name);
    onEdit();
  }
  async function send(): Promise<void> {
    const text = draft?.text ?? "";
    const isSent = await run("send", { to: need.name, text }, sentText);
    if (isSent && drafts.get(need.name)?.text === text) edit("");
  }
  const warnings = [
    hasEnded && `${need.name} no longer waits for this answer. Send it all the same, or clear it.`,
    draft && draft.need.text !== need.text && `You began this as an answer to: ${draft.need.text}`,
  ];
  return (
    <form class="stack tight" onSubmit={onSubmit(send)}>
      <Warnings texts={warnings.filter((warning) => typeof warning === "string")} />
      <div class="answer">
        <textarea
          rows={1}
          required
          aria-label={`Answer ${need.name}`}
          aria-keyshortcuts="Control+Enter Meta+Enter"
          placeholder="Your answer"
          value={draft?.text ?? ""}
          onInput={({ currentTarget }) => edit(currentTarget.value)}
          onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) => {
            if (key === "Enter" && (ctrlKey || metaKey)) currentTarget.form?.requestSubmit();
          }}
        />
        <button type="submit" class="primary" aria-disabled={isBusy}>
          Answer
        </button>
      </div>
      <ErrorNotice error={error} />
    </form>
  );
}
