// The input fields that several `library …` operations have.
import * as z from "zod/mini";
import { choice } from "../../../core/operations/fields.ts";
import { namespace } from "../../../knowledge/library/namespace-fields.ts";
import { VISIBILITIES } from "../../../knowledge/library/types.ts";

export const documentIdField = namespace("Its id");
export const namespaceField = z.optional(namespace("Its namespace, if not the usual one"));
export const visibilityField = z.optional(choice("Who may find it", VISIBILITIES));
