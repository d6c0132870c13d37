import * as z from "zod/mini";
import { choice } from "../../../core/operations/fields.ts";
import { VISIBILITIES } from "../../../knowledge/library/library-index.ts";
import { namespace } from "../../../knowledge/team/namespace-fields.ts";

export const documentId = namespace("Its id");
export const oneNamespace = z.optional(namespace("Its namespace, if not the usual one"));
export const visibility = z.optional(choice("Who may find it", VISIBILITIES));
