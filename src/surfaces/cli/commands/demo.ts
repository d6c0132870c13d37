import { BoardFault } from "../../../../coord/fault.ts";
import { hasAddon } from "../../../../coord/sqlite.ts";
import { EXIT, WaysignError } from "../../../core/errors.ts";
import { paint } from "../../../core/terminal/colour.ts";
import { lines } from "../../../core/terminal/layout.ts";
import type { Audience, Play } from "../../demo/run-demo.ts";
import { type CliCommand, type Invocation, print, printJson } from "../command.ts";
import { exitCodeFor } from "../run/signals.ts";
import { declarePageOptions, pageOptions, showPage } from "../show-page.ts";

function audienceOf({ json, reporter }: Invocation): Audience {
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

async function tellerOf(invocation: Invocation): Promise<(play: Play) => Promise<object>> {
  const { samples, ui } = invocation.options;
  if (samples && ui)
    throw new WaysignError("bad_input", {
      message: "--samples and --ui are two demos.",
      next: "Choose one.",
    });
  if (samples) return (await import("../../demo/samples.ts")).tellSamples;
  const { tellStory } = await import("../../demo/story.ts");
  if (!ui) return tellStory;

  const options = pageOptions("demo", invocation);
  const { addWorkday } = await import("../../demo/workday.ts");
  return async (play) => {
    await tellStory(play);
    await addWorkday(play);
    play.audience.chapter("6. The page, after a day's work in seven worktrees");
    await showPage(invocation, play.stage.callerIn("shop"), options);
    return {};
  };
}

const demo: CliCommand = {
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
    const result = await runDemo(caller.env, audienceOf(invocation), await tellerOf(invocation));
    reporter.clear();
    if ("interruptedBy" in result) return exitCodeFor(result.interruptedBy);
    if (!json) await print("\nThe demo's folder and daemon are gone again.");
    // The page's address was the one document.
    else if (!options.ui) await printJson(result);
    return EXIT.ok;
  },
};

export const commands: CliCommand[] = [demo];
