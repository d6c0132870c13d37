import { expect, test } from "vitest";
import { boardSandbox } from "../../support/sandbox.ts";
import { PLAYBOOK } from "./support.ts";

test("show prints all of a card, with its probes and its runbook", async () => {
  const { box, repo } = boardSandbox({ "docs/playbooks/gpu.yaml": PLAYBOOK });
  const { stdout } = await box.cli(repo, ["playbook", "show", "off-bus"]);
  const fields = [
    "Xid 79",
    "GpuMissing",
    "driver",
    "describe node <node>",
    "One is missing",
    "Every GPU",
    "Reseat",
    "2. Open a ticket",
  ];
  for (const words of fields) expect(stdout).toContain(words);
  const { error } = await box.json(repo, ["playbook", "show", "of-bus"], { exit: 3 });
  expect(error.next).toBe("Did you mean off-bus?");
});
