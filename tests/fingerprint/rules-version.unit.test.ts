import { expect, test } from "vitest";
import { derivedId } from "../../src/core/hash.ts";
import { analyse } from "../../src/fingerprint/analyse.ts";
import { RULES_VERSION } from "../../src/fingerprint/limits.ts";
import { redact, SAMPLES } from "./support.ts";

/** For each version, a digest of the fingerprints of the samples that there were. Add a line, and change none. */
const BY_VERSION = {
  3: { samples: 718, digest: "a50ea07d8f969277" },
  4: { samples: 718, digest: "ef89ae93f7d3c181" },
};

// Stored failures are fingerprinted again only when the version rises. Otherwise they would lose their fixes.
test("no sample's fingerprint changes unless RULES_VERSION rises", () => {
  const { samples = SAMPLES.length } = BY_VERSION[RULES_VERSION] ?? {};
  const fingerprints = SAMPLES.slice(0, samples).map((sample) => analyse(sample, redact)?.fingerprint ?? "");
  expect({ samples, digest: derivedId(16, ...fingerprints) }).toEqual(BY_VERSION[RULES_VERSION]);
});
