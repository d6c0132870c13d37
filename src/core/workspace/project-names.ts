import { derivedId } from "../hash.ts";

/** The scope of fixes that apply in every project. */
export const GLOBAL_SCOPE = "global";

export const ROOT_PREFIX = "root:";
export const PROVISIONAL_PREFIX = "provisional:";

export const nameFromRoot = (commit: string): string => ROOT_PREFIX + commit.slice(0, 16);
export const provisionalName = (random: string): string => PROVISIONAL_PREFIX + random;

/** A board that has never synced can tell the id that its project will get, and so the ids of its fixes. */
export const projectIdFor = (firstName: string): string => derivedId(20, "project", firstName);
