// Small components for text. They render stored text only as text nodes, never as markup.
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { printable } from "../../../../core/text/text.ts";
import { formatDuration, MINUTE } from "../../../../core/time/duration.ts";

export type Tone = "plain" | "good" | "warn" | "bad" | "info";

const AGE_REFRESH_MS = MINUTE / 4;
const NAME_END_CHARS = 5;

export function Badge({
  tone = "plain",
  children,
}: {
  tone?: Tone;
  children: ComponentChildren;
}): JSX.Element {
  return <span class={`badge ${tone}`}>{children}</span>;
}

/** Renders one of waysign's messages, showing the parts between backticks as code. */
export function TextWithCode({ text }: { text: string }): JSX.Element {
  return (
    <>
      {text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}
    </>
  );
}

/** Shortens a name in the middle if it does not fit, because related names often differ only at the end. */
export function LongName({ name }: { name: string }): JSX.Element {
  const letters = [...name];
  return (
    <span class="both-ends">
      <span class="clip">{letters.slice(0, -NAME_END_CHARS).join("")}</span>
      <span>{letters.slice(-NAME_END_CHARS).join("")}</span>
    </span>
  );
}

/** Shows a command's output. Long lines wrap, so that nothing is hidden off to the side. */
export function Output({ text }: { text: string }): JSX.Element {
  return <pre>{printable(text)}</pre>;
}

export function Diff({ text }: { text: string }): JSX.Element {
  return (
    <pre class="diff">
      {printable(text)
        .trimEnd()
        .split("\n")
        .map((line, index) => (
          <span key={index} class={kindOf(line)}>
            {line}
            {"\n"}
          </span>
        ))}
    </pre>
  );
}

function kindOf(line: string): string | undefined {
  if (/^(\+\+\+ |--- |@@|diff )/.test(line)) return "place";
  return { "+": "added", "-": "removed" }[line.charAt(0)];
}

export function Age({ at }: { at: string }): JSX.Element {
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick(Date.now()), AGE_REFRESH_MS);
    return () => clearInterval(timer);
  }, []);
  const ageMs = Date.now() - Date.parse(at);
  // Anything under a minute is "now". Counting seconds would keep the whole board flickering.
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {ageMs < MINUTE ? "now" : `${formatDuration(ageMs)} ago`}
    </time>
  );
}

/** A list of labelled values. Entries without a value are left out. */
export function DetailList({ details }: { details: Record<string, ComponentChildren> }): JSX.Element {
  return (
    <dl class="facts">
      {Object.entries(details)
        .filter(([, value]) => value || value === 0)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

/**
 * Renders a link for each id. Returns undefined for an empty list, so that `DetailList` leaves the entry out.
 */
export function linksTo(ids: readonly string[], hrefOf: (id: string) => string): JSX.Element | undefined {
  if (ids.length === 0) return undefined;
  return (
    <span class="links">
      {ids.map((id) => (
        <a key={id} href={hrefOf(id)}>
          {id}
        </a>
      ))}
    </span>
  );
}

export function TitledList({
  title,
  texts,
  ordered = false,
}: {
  title: string;
  texts: readonly string[];
  ordered?: boolean;
}): JSX.Element | null {
  const List = ordered ? "ol" : "ul";
  if (texts.length === 0) return null;
  return (
    <div class="prose">
      <h3>{title}</h3>
      <List>
        {texts.map((text, index) => (
          <li key={index}>
            <TextWithCode text={text} />
          </li>
        ))}
      </List>
    </div>
  );
}

export const versionsOf = (byPackage: Record<string, string>): string =>
  Object.entries(byPackage)
    .map((entry) => entry.join(" "))
    .join(", ");
