import type { CaseDecision, CaseRecord, CaseSnapshot, PackageRecord } from "./records.ts";

export interface Case extends CaseRecord {
  /** It is approved, and its grace period is over. */
  isPrior: boolean;
}

export type PackagedCase = PackageRecord["entries"][number] &
  Pick<CaseDecision, "path"> & { snapshot: CaseSnapshot };

/** With only those of its cases that are priors now. */
export interface Package extends Pick<PackageRecord, "name" | "status"> {
  cases: PackagedCase[];
}
