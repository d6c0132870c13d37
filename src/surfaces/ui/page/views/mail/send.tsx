import type { JSX } from "preact";
import { sendingOutcome } from "../../../../../work/mail/outcome.ts";
import type { Result } from "../../data/api.ts";
import { AgentChoice, EVERYBODY } from "../../parts/agent-choice.tsx";
import { DialogButton, Field } from "../../parts/forms.tsx";

/** A toast has room for a few sentences. The list of sent mail shows every recipient. */
const SENTENCES_MAX = 3;

export function sentText({ recipients }: Result<"send">): string {
  const [summary = "", ...notes] = sendingOutcome(recipients);
  if (recipients.length <= SENTENCES_MAX) return [summary, ...notes].join(" ");
  const reached = recipients.filter(({ delivered }) => delivered).length;
  const woken = recipients.filter(({ woken }) => woken).length;
  return `Sent to ${reached} of ${recipients.length} agents, and ${woken} woken. Your sent mail shows who has read it.`;
}

interface SendProps {
  label?: string;
  buttonClass?: string;
  to?: string;
}

export function SendMail({ label = "Send mail", buttonClass, to = EVERYBODY }: SendProps): JSX.Element {
  return (
    <DialogButton
      label={label}
      buttonClass={buttonClass}
      title="Send mail"
      confirm="Send"
      submit={(field, run) => run("send", { to: field("to"), text: field("text") }, sentText)}
    >
      <Field label="To">
        <AgentChoice name="to" chosen={to} offersEverybody />
      </Field>
      <Field label="Message">
        <textarea name="text" rows={4} required autofocus={to !== EVERYBODY} />
      </Field>
      <p class="note">
        An agent at work gets it after its next tool call. An idle one is woken, if its host allows.
      </p>
    </DialogButton>
  );
}
