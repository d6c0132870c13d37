import type { JSX } from "preact";
import type { Picture } from "../../../server/live.ts";
import { Paged } from "../../parts/pages.tsx";
import { Badge, Sentence, type Tone } from "../../parts/text.tsx";

const SHOWN = 6;
const LOOKS: Record<string, { name: string; tone: Tone }> = {
  conflict: { name: "conflict", tone: "bad" },
  outbox: { name: "not synced", tone: "bad" },
};

/** What `waysign status` puts first: the things that will not mend themselves. */
export function Attention({ picture: { concerns } }: { picture: Picture }): JSX.Element | null {
  const all = concerns.flatMap(({ label, items }) =>
    items.map((text, turn) => ({ text, turn, name: label, tone: "warn" as Tone, ...LOOKS[label] })),
  );
  if (all.length === 0) return null;
  // The kinds take turns, so that thirty conflicts cannot push a stale claim off the first page.
  const gravest = all.toSorted(
    (first, second) =>
      first.turn - second.turn || Number(second.tone === "bad") - Number(first.tone === "bad"),
  );
  return (
    <section class="panel attention" aria-label="Needs attention">
      <Paged of="what needs attention" items={gravest} limit={SHOWN}>
        {(shown) => (
          <ul class="bare">
            {shown.map(({ text, name, tone }, index) => (
              <li key={index}>
                <Badge tone={tone}>{name}</Badge>
                <span>
                  <Sentence text={text} />
                </span>
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </section>
  );
}
