/** How many days the knowledge base keeps each kind of data. */
export interface RetentionDays {
  /** For each occurrence's own output, command and branch. The occurrence still counts afterwards. */
  samples: number;
  /** For a failure that has no fix, counted from when it was last seen. */
  failures: number;
  audit: number;
}

/** How many rows of each kind a pruning has deleted or cleared, or would. */
export type PruneCounts = Record<"samples" | "payloads" | "failures" | "fixes" | "audit", number>;
