import type { JSX } from "preact";
import type { BoardSnapshot } from "../../../server/live.ts";
import { hrefOf } from "../../data/links.ts";
import { Paged } from "../../parts/paging.tsx";
import { Badge, TextWithCode, type Tone } from "../../parts/text.tsx";

const SHOWN = 6;
const BADGES: Record<string, { name: string; tone: Tone }> = {
  conflict: { name: "conflict", tone: "bad" },
  team: { name: "tasks not synced", tone: "bad" },
  outbox: { name: "not synced", tone: "bad" },
};

/** Lists what somebody must act on, as the first sections of `waysign status` do. */
export function Attention({ snapshot: { concerns } }: { snapshot: BoardSnapshot }): JSX.Element | null {
  const all = concerns.flatMap(({ label, items }) =>
    items.map((text, turn) => ({ text, turn, name: label, tone: "warn" as Tone, ...BADGES[label] })),
  );
  if (all.length === 0) return null;
  // The kinds are interleaved, so that thirty conflicts cannot push a stale claim off the first page.
  const interleaved = all.toSorted(
    (first, second) =>
      first.turn - second.turn || Number(second.tone === "bad") - Number(first.tone === "bad"),
  );
  return (
    <section class="panel attention" aria-label="Needs attention">
      <Paged of="what needs attention" items={interleaved} limit={SHOWN}>
        {(shown) => (
          <ul class="bare">
            {shown.map(({ text, name, tone }, index) => (
              <li key={index}>
                <Badge tone={tone}>{name}</Badge>
                <span>
                  <TextWithTasks text={text} />
                </span>
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </section>
  );
}

function TextWithTasks({ text }: { text: string }): JSX.Element {
  const parts = text.split(/\b(T-\d{3,})\b/).map((part, index) =>
    index % 2 ? (
      <a key={index} href={hrefOf.task(part)}>
        {part}
      </a>
    ) : (
      <TextWithCode key={index} text={part} />
    ),
  );
  return <>{parts}</>;
}
