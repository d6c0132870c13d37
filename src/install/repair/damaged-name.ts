import { isoTime } from "../../core/time/duration.ts";

/** The timestamped name under which a damaged board or database is set aside. `repair` never deletes one. */
export const damagedName = (): string => `damaged-${isoTime(Date.now()).replace(/[-:.]/g, "")}`;
