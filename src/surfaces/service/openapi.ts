// Builds /openapi.json from the definitions of the service's operations.
import * as z from "zod/mini";
import { packageVersion } from "../../core/package.ts";
import { HEALTH_ROUTE } from "../../knowledge/remote/client.ts";
import { commonFields, routeOf, SERVICE_OPERATIONS, type ServiceOperation } from "./operations.ts";

const REFUSALS = {
  400: "Bad input",
  401: "No token, or a wrong one",
  403: "The token has no right to this",
  404: "No such failure, fix or project",
  409: "It has changed since it was `seen`",
  413: "The body is too large",
  429: "Too many requests. See Retry-After",
  503: "The database is away",
};

const refusal = z.object({
  error: z.looseObject({ code: z.string(), message: z.string(), next: z.string() }),
});

const json = (schema: object) => ({ content: { "application/json": { schema } } });

function jsonSchemaOf(schema: z.ZodMiniType): object {
  const { $schema, ...rest } = z.toJSONSchema(schema, { io: "input" });
  return rest;
}

export function openApiDocument(publicUrls: readonly string[]): object {
  const health = {
    summary: "Whether it can use its database.",
    security: [],
    responses: { 200: { description: "It can" }, 503: { description: REFUSALS[503] } },
  };
  return {
    openapi: "3.1.0",
    info: { title: "waysign", version: packageVersion() },
    servers: (publicUrls.length > 0 ? publicUrls : ["/"]).map((url) => ({ url })),
    security: [{ token: [] }],
    paths: {
      [HEALTH_ROUTE]: { get: { operationId: "health", ...health } },
      ...Object.fromEntries(
        SERVICE_OPERATIONS.map((served) => [routeOf(served), { post: describe(served) }]),
      ),
    },
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      schemas: { Refusal: jsonSchemaOf(refusal) },
    },
  };
}

function describe({ operation: { name, summary, input }, needs }: ServiceOperation): object {
  const refusals = Object.entries(REFUSALS).map(([status, description]) => [
    status,
    { description, ...json({ $ref: "#/components/schemas/Refusal" }) },
  ]);
  return {
    operationId: name.replace(" ", "_"),
    summary,
    description: `Needs a token with ${needs} access.`,
    requestBody: {
      required: true,
      ...json(jsonSchemaOf(z.object({ ...input.shape, ...commonFields.shape }))),
    },
    responses: {
      200: { description: `What \`waysign ${name} --json\` prints`, ...json({ type: "object" }) },
      ...Object.fromEntries(refusals),
    },
  };
}
