/** How many days the knowledge base keeps each kind of data. */
export interface RetentionDays {
  /** For each occurrence's own output, command and branch. The occurrence still counts afterwards. */
  samples: number;
  /** For a failure that has no fix, counted from when it was last seen. */
  failures: number;
  audit: number;
  /** For the texts of a finished task in the team's list, from its last change. An older service has none. */
  tasks?: number;
}

/** How many rows of each kind a pruning has deleted or cleared, or would. */
export type PruneCounts = Record<keyof typeof NOTHING_PRUNED, number>;

export const NOTHING_PRUNED = {
  samples: 0,
  payloads: 0,
  failures: 0,
  fixes: 0,
  audit: 0,
  tasks: 0,
  messages: 0,
  rosters: 0,
};
