import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Result } from "../../data/api.ts";
import { useRequest } from "../../data/hooks.ts";
import { Field, type FieldReader, onSubmit } from "../../parts/forms.tsx";
import { Empty, Panel, View } from "../../parts/layout.tsx";
import { Loaded } from "../../parts/request-state.tsx";
import { DetailList, Output } from "../../parts/text.tsx";
import { type Asked, RecallResult } from "./recall-result.tsx";
import { SAMPLES, type Sample } from "./samples.ts";

/**
 * The view for trying out a pasted error. The text may hold secrets, so it is kept out of the address and
 * history.
 */
export function Matcher(): JSX.Element {
  const [asked, setAsked] = useState<Asked>();
  // The typed fix is kept here, so that it outlives each new answer, and any error in its place.
  const [draft, setDraft] = useState("");
  const [samplesLoaded, setSamplesLoaded] = useState(0);
  const [sample, setSample] = useState<Sample>();
  const [isOffline, setOffline] = useState(false);
  const explained = useRequest(
    "explain",
    asked ? { events: [{ output: asked.output, command: asked.command }] } : null,
  );
  const event = explained.value?.events[0];

  function load(chosen: Sample): void {
    setSample(chosen);
    setAsked({ ...chosen, isSample: true });
    setSamplesLoaded(samplesLoaded + 1);
  }
  function match(field: FieldReader, form: HTMLFormElement): void {
    const output = String(new FormData(form).get("output"));
    setAsked({ output, command: field("command") || undefined, isSample: output.trim() === sample?.output });
  }

  return (
    <View title="Matcher" note="See what waysign makes of an error, and what an agent would be told">
      <form class="panel padded stack" onSubmit={onSubmit(match)}>
        <div class="row">
          <span class="note">Load a sample:</span>
          {Object.entries(SAMPLES).map(([name, make]) => (
            <button key={name} type="button" class="small" onClick={() => load(make())}>
              {name}
            </button>
          ))}
        </div>
        <Field label="The output of a command that failed">
          <textarea
            key={samplesLoaded}
            class="code"
            name="output"
            rows={7}
            required
            spellcheck={false}
            autocomplete="off"
            defaultValue={sample?.output}
          />
        </Field>
        <div class="row">
          <input
            key={samplesLoaded}
            class="grow"
            name="command"
            aria-label="The command"
            placeholder="The command, if you know it"
            autocomplete="off"
            defaultValue={sample?.command}
          />
          <label class="check">
            <input
              type="checkbox"
              role="switch"
              aria-checked={isOffline}
              checked={isOffline}
              onChange={() => setOffline(!isOffline)}
            />
            With the knowledge base away
          </label>
          <button type="submit" class="primary">
            Match
          </button>
        </div>
      </form>
      {asked ? (
        <Loaded request={explained}>
          {() =>
            event && (
              <div class="pair">
                <Stages event={event} />
                {event.failure && (
                  <RecallResult asked={asked} isOffline={isOffline} draft={draft} onDraft={setDraft} />
                )}
              </div>
            )
          }
        </Loaded>
      ) : (
        <Empty title="Paste an error, or load a sample.">
          Secrets are taken out before anything is looked up or kept.
        </Empty>
      )}
    </View>
  );
}

function Stages({ event }: { event: Result<"explain">["events"][number] }): JSX.Element {
  const { headline, signature, fingerprint, category, tool, code, causes, stages } = event;
  return (
    <Panel title="From output to fingerprint">
      <div class="padded stack tight">
        <h3>Cleaned and redacted</h3>
        <Output text={stages.text} />
        <p class="note">{stages.verdict}</p>
        {signature !== null && (
          <>
            <h3>Headline</h3>
            <p>{headline}</p>
            <h3>Signature</h3>
            <Output text={signature} />
            <DetailList
              details={{
                Fingerprint: <code>{fingerprint}</code>,
                Category: category,
                Tool: tool,
                Code: code,
              }}
            />
            <h3>Causes</h3>
            {causes.length > 0 ? (
              <Output text={causes.map(({ text }) => text).join("\n")} />
            ) : (
              <p class="note">The output names none, so no fix is offered for it unasked.</p>
            )}
          </>
        )}
      </div>
    </Panel>
  );
}
