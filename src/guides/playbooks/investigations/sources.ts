// A guard against an honest mistake. Nothing can tell whether an agent has really looked.
import { posix } from "node:path";
import { type Playbooks, withId } from "../playbooks.ts";

const CASE_ID = /\bC-[\da-f]{10}\b/i;
const OWN_COMMAND = /\bwaysign (playbook|case|verdict|recall|search)\b/i;
const GUIDE = /^(the |an? )?(playbook|runbook|(past|prior) case)s?\b/i;
/** "card" and "case" are ordinary words too, as in "card 3's front panel". They count where nothing else is said. */
const AROUND_A_NAME = /^(the|a|an|of|in|from|see|per|its|cards?|cases?|playbooks?|runbooks?|pack|says)$/i;

/** Whether a source of evidence is itself a playbook, or a past case. */
export function isGuidance(source: string, { cards, runbooks }: Playbooks, folder: string): boolean {
  if ([CASE_ID, OWN_COMMAND, GUIDE].some((sign) => sign.test(source))) return true;
  if (source.includes(`${folder}/`) || source === folder) return true;
  const entries = [...cards, ...runbooks];
  const files = new Set(entries.map((entry) => posix.basename(entry.source)));
  const words = source.split(/[\s,:;()"'`]+/).filter(Boolean);
  return words.every((word) => AROUND_A_NAME.test(word) || files.has(word) || withId(entries, word));
}
