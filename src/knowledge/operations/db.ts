import * as z from "zod/mini";
import { boardSchemaStatus } from "../../../coord/open.ts";
import type { Context } from "../../core/operations/context.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { schemaError } from "../../core/schema-errors.ts";
import type { KnowledgeContext } from "../context.ts";
import { type SchemaReport, schemaReport } from "../schema/report.ts";

export interface StoreView {
  location: string;
  engine: string;
  version: number;
  latest: number;
  pending: string[];
}

export const dbStatus = defineOperation({
  name: "db status",
  summary: "See the schema versions of the board and the knowledge base.",
  input: z.object({}),
  run: async (context: KnowledgeContext) => ({
    board: boardView(context),
    knowledge: await knowledgeView(context),
  }),
});

export const dbMigrate = defineOperation({
  name: "db migrate",
  summary: "Apply pending migrations now. Other commands do so as needed.",
  input: z.object({}),
  async run(context: KnowledgeContext) {
    const { pending } = boardView(context);
    const knowledge = await context.knowledge();
    context.report.progress("Migrating");
    const { applied } = await knowledge.migrate({});
    // This opens the board, which migrates it.
    context.heartbeatIfRegistered();
    return {
      board: { ...boardView(context), applied: pending },
      knowledge: { ...(await knowledgeView(context)), applied },
    };
  },
});

function boardView({ workspace }: Context): StoreView {
  const report = schemaReport(boardSchemaStatus(workspace.boardOptions));
  return storeView(
    `The board in ${workspace.boardFolder}`,
    { location: workspace.boardFolder, engine: "SQLite" },
    report,
  );
}

async function knowledgeView(context: KnowledgeContext): Promise<StoreView> {
  const { knowledge, address } = await context.connection();
  const report = await knowledge.schema({});
  return storeView("The knowledge base", { location: address, engine: report.engine }, report);
}

function storeView(
  name: string,
  store: Pick<StoreView, "location" | "engine">,
  report: SchemaReport,
): StoreView {
  if (report.refusal) throw schemaError(name, report.refusal);
  return { ...store, version: report.version, latest: report.knownVersion, pending: report.pending };
}
