import { timeOrderedId } from "../../../coord/ids.ts";
import type { OutboxEvent } from "../../../coord/outbox.ts";
import { EVENT_FORMAT, type Occurrence } from "../../../src/knowledge/model/events.ts";
import { fixEvent, sampleOccurrence } from "../../support/events.ts";
import { madeUpSentence } from "./failures.ts";
import type { Dice } from "./words.ts";

const FRAMES = ["processTicksAndRejections", "Module._compile", "runTest", "withTimeout", "startTests"]
  .map((name, line) => `    at ${name} (node_modules/runner/dist/index.js:${100 + line}:11)`)
  .join("\n");

export function madeUpOccurrence(signature: string): Occurrence {
  const texts = { headline: signature.split("\n").at(-1), excerpt: `${signature}\n${FRAMES}` };
  return { ...sampleOccurrence(signature, texts), command: "npm test", versions: { node: "22.4.0" } };
}

const sourceOf = (dice: Dice) => ({
  at: new Date().toISOString(),
  agent: `agent-${dice.rank(50)}`,
  branch: `work-${dice.rank(200)}`,
  host: "claude",
});

export function madeUpFailure(signature: string, dice: Dice): OutboxEvent {
  const payload = { ...sourceOf(dice), sighting: madeUpOccurrence(signature) };
  return { id: timeOrderedId(Date.now()), format: EVENT_FORMAT, kind: "failure", payload };
}

export function madeUpFix(signature: string, dice: Dice): OutboxEvent {
  return fixEvent(signature, madeUpSentence(dice, 12), {
    ...sourceOf(dice),
    sighting: madeUpOccurrence(signature),
  });
}
