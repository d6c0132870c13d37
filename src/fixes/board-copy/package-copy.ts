import { defineFact } from "../../../coord/facts.ts";
import type { JoinResponse } from "../../knowledge/model/sync.ts";

/**
 * The project's packages of playbooks as of the last sync, so that they can be matched while the knowledge
 * base is unreachable.
 */
export const packageCopy = defineFact<NonNullable<JoinResponse["packages"]>>("packages");
