import type { CaseDecision, CaseRecord, CaseSnapshot, PackageRecord } from "./records.ts";

export interface Case extends CaseRecord {
  /**
   * Whether the case counts as earlier experience for new investigations: it is approved, and its grace
   * period is over.
   */
  isPrior: boolean;
}

export type PackagedCase = PackageRecord["entries"][number] &
  Pick<CaseDecision, "path"> & { snapshot: CaseSnapshot };

/** A package of cases, with only those of its cases that are priors now. */
export interface Package extends Pick<PackageRecord, "name" | "status"> {
  cases: PackagedCase[];
}
