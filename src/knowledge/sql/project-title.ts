// SQL expressions for what people call a row of `projects`.
import { PROVISIONAL_PREFIX, ROOT_PREFIX } from "../../core/workspace/project-names.ts";

export const HAS_GENERATED_NAME = `projects.name ~ '^(${ROOT_PREFIX}|${PROVISIONAL_PREFIX})'`;

/** A project without a remote goes by the folder of the first clone that synced. */
export const PROJECT_TITLE = `coalesce(CASE WHEN ${HAS_GENERATED_NAME} THEN folders[1] END, projects.name)`;
