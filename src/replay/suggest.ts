// What recall would have offered at the time: fixes for the same failure, else for one of its errors, else for a lookalike.
import { APPROXIMATE_MATCHES_MAX } from "../base/limits.ts";
import { wordsOf } from "../base/words/tokens.ts";
import { best } from "../knowledge/search/similarity.ts";
import { repeats } from "../learning/changes/applied.ts";
import type { EntryOf, Journal } from "./journal.ts";

type Fix = EntryOf<"fix">;

export interface Suggestion {
  confidence: "high" | "likely" | "tentative";
  /** Best first. */
  fixes: Fix[];
}

interface Candidate {
  fingerprint: string;
  headline: string;
  signature: string;
  fixText: null;
  words: Set<string>;
}

/** Lookalikes are sought among the failures fixed last, and only the nearest by words are compared closely. */
const WINDOW = 500;
const COMPARED_MAX = 10;

/** For one project, whose entries it is given in time order. */
export class Suggester {
  readonly #journal: Journal;
  readonly #fixed = new Map<string, Candidate>();

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  learn({ sighting: { failure } }: Fix): void {
    const { fingerprint, headline, signature } = failure;
    this.#fixed.delete(fingerprint);
    this.#fixed.set(fingerprint, {
      fingerprint,
      headline,
      signature,
      fixText: null,
      words: new Set(wordsOf(signature)),
    });
    const [oldest = ""] = this.#fixed.keys();
    if (this.#fixed.size > WINDOW) this.#fixed.delete(oldest);
  }

  suggest({ project, atMs, sighting: { failure }, parts }: EntryOf<"failure">): Suggestion | undefined {
    const offer = (
      confidence: Suggestion["confidence"],
      fingerprints: readonly string[],
    ): Suggestion | undefined => {
      const fixes = fingerprints.flatMap((one) => ranked(this.#journal.fixesBefore(project, one, atMs)));
      return fixes.length > 0 ? { confidence, fixes } : undefined;
    };
    return (
      offer("high", [failure.fingerprint]) ??
      offer("likely", parts) ??
      offer("tentative", this.#lookalikes(failure.signature))
    );
  }

  #lookalikes(signature: string): string[] {
    const wanted = [...new Set(wordsOf(signature))];
    const nearest = [...this.#fixed.values()]
      .map((candidate) => ({ candidate, shared: wanted.filter((word) => candidate.words.has(word)).length }))
      .sort((a, b) => b.shared - a.shared)
      .slice(0, COMPARED_MAX)
      .map(({ candidate }) => candidate);
    return best({ kind: "failure", text: signature }, nearest, APPROXIMATE_MATCHES_MAX).map(
      ({ fingerprint }) => fingerprint,
    );
  }
}

/** Each change once: the one that was made most often first, and then the newest. */
function ranked(latestFirst: readonly Fix[]): Fix[] {
  const offered = latestFirst.filter(({ change }) => change.doubt !== "tests_weakened");
  const same = (fix: Fix): Fix[] => offered.filter(({ change }) => repeats(fix.change, change));
  return offered.filter((fix) => same(fix)[0] === fix).sort((a, b) => same(b).length - same(a).length);
}
