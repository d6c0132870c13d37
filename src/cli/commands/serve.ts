import { EXIT } from "../../base/errors.ts";
import { stopSignal } from "../../base/system/stop-signals.ts";
import { printable } from "../../base/text.ts";
import { serveOptions } from "../../http/options.ts";
import { fieldsOf } from "../../operations/describe.ts";
import { parseInput } from "../../operations/operation.ts";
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
    const { startService } = await import("../../http/service.ts");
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
