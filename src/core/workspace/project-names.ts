// The names of projects that have no origin: by their root commit, or a random one while they have no commit.
import { derivedId } from "../hash.ts";

/** The scope of fixes that apply in every project. */
export const GLOBAL_SCOPE = "global";

export const ROOT_PREFIX = "root:";
export const PROVISIONAL_PREFIX = "provisional:";

export const nameFromRoot = (commit: string): string => ROOT_PREFIX + commit.slice(0, 16);
export const provisionalName = (random: string): string => PROVISIONAL_PREFIX + random;

/** Whether waysign made this name up. People then know the project by its folder's name. */
export const isGeneratedName = (name: string): boolean =>
  name.startsWith(ROOT_PREFIX) || name.startsWith(PROVISIONAL_PREFIX);

/**
 * A project's id follows from its first name, so a board that has never synced can already derive the ids of
 * its fixes.
 */
export const projectIdFor = (firstName: string): string => derivedId(20, "project", firstName);
