import { defineFact } from "../../../coord/facts.ts";
import type { Joined } from "../../knowledge/knowledge.ts";

/** The project's packages as of the last sync, so that they match with the knowledge base away. */
export const packageCopy = defineFact<NonNullable<Joined["packages"]>>("packages");
