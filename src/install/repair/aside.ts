import { isoTime } from "../../core/time/duration.ts";

/** What is damaged gets such a name, and is never deleted. */
export const asideName = (): string => `damaged-${isoTime(Date.now()).replace(/[-:.]/g, "")}`;
