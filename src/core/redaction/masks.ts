// The masks that replace hidden text. Rules only return spans, and `applyMasks` replaces them all at once.

export const SECRET_MASK = "<secret>";
export const EMAIL_MASK = "<email>";
export const USER_MASK = "<user>";
export const HOME_MASK = "~";

/** A stretch of text to replace with `mask`. The end is exclusive. */
export interface MaskSpan {
  start: number;
  end: number;
  mask: string;
}

export const WORD_MASKS = [SECRET_MASK, EMAIL_MASK, USER_MASK];
const LONGEST_MASK = Math.max(...WORD_MASKS.map((mask) => mask.length));

/** Replaces the spans. Those that overlap become one, so that no rule can uncover what another has found. */
export function applyMasks(text: string, spans: MaskSpan[]): string {
  let masked = "";
  let position = 0;
  for (const span of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
    if (span.end <= Math.max(position, span.start) || liesInMask(text, span)) continue;
    if (span.start >= position) masked += text.slice(position, span.start) + span.mask;
    position = span.end;
  }
  return masked + text.slice(position);
}

/**
 * Whether a span is part of an earlier mask, such as the word in `<secret>`, which must not be masked again.
 */
function liesInMask(text: string, { start, end }: MaskSpan): boolean {
  if (end - start > LONGEST_MASK) return false;
  return WORD_MASKS.some((mask) => {
    const surroundings = text.slice(Math.max(0, end - mask.length), start + mask.length);
    return surroundings.includes(mask);
  });
}
