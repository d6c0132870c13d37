import { EXIT } from "../../../core/errors.ts";
import { fieldsOf } from "../../../core/operations/describe.ts";
import { parseInput } from "../../../core/operations/operation.ts";
import { stopSignal } from "../../../core/system/stop-signals.ts";
import { printable } from "../../../core/text/text.ts";
import { serveOptions } from "../../service/options.ts";
import { type CliCommand, print, printJson } from "../command.ts";
import { withContext } from "../operation-command.ts";
import { declareOption, optionValues } from "../schema-arguments.ts";

const fields = fieldsOf(serveOptions);

const serve: CliCommand = {
  name: "serve",
  summary: "Offer the knowledge base over HTTP, to holders of a token.",
  example: "serve --port 7433",
  declare(command) {
    for (const field of fields) declareOption(command, field, false);
  },
  async execute(invocation) {
    const options = parseInput(
      { name: "serve", input: serveOptions },
      optionValues(fields, invocation.options),
    );
    const { startService } = await import("../../service/service.ts");
    return withContext(invocation, async (context) => {
      const log = (message: string): void =>
        void process.stderr.write(
          `${new Date().toISOString()} ${printable(context.workspace.redact(message))}\n`,
        );
      const service = await startService(context, options, log);
      const signalled = stopSignal();
      invocation.reporter.clear();
      await (invocation.json ? printJson({ url: service.url }) : print(`Listening on ${service.url}`));
      await signalled;
      await service.stop();
      // A query that still hangs must not keep it alive.
      return process.exit(EXIT.ok);
    });
  },
};

export const commands: CliCommand[] = [serve];
