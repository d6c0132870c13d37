import type { HostTool } from "../event.ts";
import { objectOf, textsOf } from "./payload.ts";

/** A call of a host's tool for asking the person, whose input is a list such as `[{ question, options }]`. */
export function questionTool(questions: unknown): HostTool {
  const texts = Array.isArray(questions) ? questions.map((one) => objectOf(one).question) : [];
  return { kind: "question", text: textsOf(texts).join(" ") };
}

/** A call of the tool with which an agent leaves its host's planning mode. */
export const PLAN_APPROVAL: HostTool = { kind: "question", text: "Do you approve its plan?" };
