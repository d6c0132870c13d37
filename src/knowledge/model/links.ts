/** Two fingerprints, in sorted order, that a person has declared to be the same failure. */
export type FailureLink = [string, string];

export const linkOf = (first: string, second: string): FailureLink =>
  first < second ? [first, second] : [second, first];

/** Gives the fingerprint itself, followed by all that are linked to it directly or through others. */
export function linkedWith(links: readonly FailureLink[], fingerprint: string): string[] {
  const group = new Set([fingerprint]);
  for (const member of group) {
    for (const link of links) if (link.includes(member)) group.add(link[0]).add(link[1]);
  }
  return [...group];
}
