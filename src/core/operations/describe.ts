// Describes an operation's input schema as a flat list of fields. The CLI makes its flags from that, and MCP
// its tool definitions.
import * as z from "zod/mini";
import type { InputSchema } from "./operation.ts";

export interface Field {
  key: string;
  type: string;
  description: string;
  isOptional: boolean;
  isList: boolean;
  choices?: string[];
}

export function fieldsOf(schema: InputSchema): Field[] {
  return Object.entries(schema.shape).map(([key, field]) =>
    describe(field, { key, type: "string", description: "", isOptional: false, isList: false }),
  );
}

/** Unwraps optional values, lists and transforms, down to the type of what the caller gives. */
function describe(schema: z.core.$ZodType, outer: Field): Field {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  const field = {
    ...outer,
    description: outer.description || (z.globalRegistry.get(schema)?.description ?? ""),
  };
  switch (def.type) {
    case "optional":
      return describe(def.innerType, { ...field, isOptional: true });
    case "array":
      return describe(def.element, { ...field, isList: true });
    case "pipe":
      return describe(def.in._zod.def.type === "transform" ? def.out : def.in, field);
    case "enum":
      return { ...field, choices: Object.keys(def.entries) };
    default:
      return { ...field, type: def.type };
  }
}
