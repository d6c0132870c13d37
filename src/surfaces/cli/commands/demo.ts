import { BoardFault } from "../../../../coord/sqlite/fault.ts";
import { hasAddon } from "../../../../coord/sqlite/library.ts";
import { EXIT, WaysignError } from "../../../core/errors.ts";
import { paint } from "../../../core/terminal/colour.ts";
import { lines } from "../../../core/terminal/layout.ts";
import type { Demo, DemoOutput } from "../../demo/run-demo.ts";
import { type CliCommand, type Invocation, print, printJson } from "../command.ts";
import { exitCodeFor } from "../run/signals.ts";
import { declarePageOptions, pageOptions, showPage } from "../show-page.ts";

function terminalOutput({ json, reporter }: Invocation): DemoOutput {
  function say(text: string): void {
    reporter.clear();
    if (!json) process.stdout.write(`${text}\n`);
  }
  return {
    progress: reporter.progress,
    chapter: (title) => say(`\n${paint("bold", title)}`),
    call: ({ who, command, output, exit_code: exitCode }) =>
      say(
        lines(
          paint("cyan", `${who}$ ${command}`),
          output,
          exitCode !== 0 && paint("dim", `(exit ${exitCode})`),
        ),
      ),
  };
}

async function chosenDemo(invocation: Invocation): Promise<(demo: Demo) => Promise<object>> {
  const { samples, ui } = invocation.options;
  if (samples && ui)
    throw new WaysignError("bad_input", {
      message: "--samples and --ui are two demos.",
      next: "Choose one.",
    });
  if (samples) return (await import("../../demo/samples.ts")).samplesDemo;
  const { mainDemo } = await import("../../demo/story.ts");
  if (!ui) return mainDemo;

  const options = pageOptions("demo", invocation);
  const { addWorkday } = await import("../../demo/workday.ts");
  return async (demo) => {
    await mainDemo(demo);
    await addWorkday(demo);
    demo.output.chapter("8. The page, after a day's work in eight worktrees");
    await showPage(invocation, demo.sandbox.callerIn("shop"), options);
    return {};
  };
}

const demoCommand: CliCommand = {
  name: "demo",
  summary: "Watch the whole loop run in a throwaway repository.",
  example: "demo --ui",
  declare(command) {
    command.option("--samples", "Take five real failures through every stage instead");
    command.option("--ui", "Then open the page on the demo's data");
    declarePageOptions(command);
  },
  async execute(invocation) {
    const { json, caller, reporter, options } = invocation;
    if (!hasAddon()) throw new BoardFault(caller.cwd, { kind: "no_addon" });
    const { runDemo } = await import("../../demo/run-demo.ts");
    const result = await runDemo(caller.env, terminalOutput(invocation), await chosenDemo(invocation));
    reporter.clear();
    if ("interruptedBy" in result) return exitCodeFor(result.interruptedBy);
    if (!json) await print("\nThe demo's folder and daemon are gone again.");
    // `--json` prints one document, and with `--ui` that was the page's address.
    else if (!options.ui) await printJson(result);
    return EXIT.ok;
  },
};

export const commands: CliCommand[] = [demoCommand];
