import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Result } from "../../data/api.ts";
import { useRequest } from "../../data/hooks.ts";
import { Field, onSubmit } from "../../parts/forms.tsx";
import { Empty, Panel, View } from "../../parts/layout.tsx";
import { Loaded } from "../../parts/request-state.tsx";
import { DetailList, Output } from "../../parts/text.tsx";
import { RecallResult } from "./recall-result.tsx";
import { SAMPLES, type Sample } from "./samples.ts";

/**
 * The view for trying out a pasted error. The text may hold secrets, so it is kept out of the address and
 * history.
 */
export function Matcher(): JSX.Element {
  const [asked, setAsked] = useState<Sample>();
  const [samplesLoaded, setSamplesLoaded] = useState(0);
  const [isOffline, setOffline] = useState(false);
  const explained = useRequest("explain", asked ? { events: [asked] } : null);
  const event = explained.value?.events[0];

  function load(sample: Sample): void {
    setAsked(sample);
    setSamplesLoaded(samplesLoaded + 1);
  }

  return (
    <View title="Matcher" note="See what waysign makes of an error, and what an agent would be told">
      <form
        class="panel padded stack"
        onSubmit={onSubmit((field, form) =>
          setAsked({
            output: String(new FormData(form).get("output")),
            command: field("command") || undefined,
          }),
        )}
      >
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
            defaultValue={asked?.output}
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
            defaultValue={asked?.command}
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
                {event.failure && <RecallResult sample={asked} isOffline={isOffline} />}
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
  const { headline, signature, fingerprint, category, tool, code, stages } = event;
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
          </>
        )}
      </div>
    </Panel>
  );
}
