// Recognises evidence whose source is a playbook or a past case, which `waysign evidence` refuses. This
// catches an honest mistake. It cannot tell whether an agent has really looked at the source that it names.
import { posix } from "node:path";
import { findById, type Playbooks } from "../playbooks.ts";

const CASE_ID = /\bC-[\da-f]{10}\b/i;
const OWN_COMMAND = /\bwaysign (playbook|case|verdict|recall|search)\b/i;
const STARTS_WITH_GUIDE = /^(the |an? )?(playbook|runbook|(past|prior) case)s?\b/i;
/**
 * Words that may surround an id, as in "see the card oom". They mark a source as guidance only if it has no
 * other words, because "card" and "case" are also ordinary, as in "card 3's front panel".
 */
const FILLER_WORD = /^(the|a|an|of|in|from|see|per|its|cards?|cases?|playbooks?|runbooks?|pack|says)$/i;

/** Whether a source of evidence is itself a playbook, or a past case. */
export function isGuidance(source: string, { cards, runbooks }: Playbooks, folder: string): boolean {
  if ([CASE_ID, OWN_COMMAND, STARTS_WITH_GUIDE].some((sign) => sign.test(source))) return true;
  if (source.includes(`${folder}/`) || source === folder) return true;
  const entries = [...cards, ...runbooks];
  const files = new Set(entries.map((entry) => posix.basename(entry.source)));
  const words = source.split(/[\s,:;()"'`]+/).filter(Boolean);
  return words.every((word) => FILLER_WORD.test(word) || files.has(word) || findById(entries, word));
}
