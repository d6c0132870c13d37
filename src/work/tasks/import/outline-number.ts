// The number that starts a title in an outline, as in "2. Refunds" and "2.1 Model". It stays in the title,
// since "3.5 support" looks the same.

/** Kiro puts a star before the number of an optional task. */
const OUTLINE_NUMBER = /^(?:\* )?(?<own>(?:(?<outer>[\d.]{1,20})\.)?\d{1,4})(?<dot>\.)? /;

/** Returns the title's number, and that of the item above it. "2.0" is the same as "2.". */
export function outlineNumberOf(title: string): { own?: string; outer?: string } {
  const { own, outer, dot } = OUTLINE_NUMBER.exec(title)?.groups ?? {};
  // In "404 page" the number is a word of the title.
  return outer || dot ? { own: own?.replace(/\.0$/, ""), outer } : {};
}

/** What stays of a title when its plan is renumbered. */
export const unnumbered = (title: string): string =>
  outlineNumberOf(title).own ? title.replace(OUTLINE_NUMBER, "") : title;
