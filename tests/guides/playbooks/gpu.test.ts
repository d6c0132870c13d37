// No GPU is at hand, so these lines are written in the form of the driver's and the cluster's own.
import { expect, test } from "vitest";
import { shippedPack } from "../../../src/core/package.ts";
import { diagnose } from "../../../src/guides/playbooks/matching/find.ts";
import { boardSandbox } from "../../support/sandbox.ts";
import { compiledPacks, expectUsable } from "./packs.ts";
import { idsOf, xid } from "./support.ts";

const { cards, components } = compiledPacks(["gpu"]);

async function diagnosing() {
  const { box, repo } = boardSandbox({ "docs/playbooks/gpu.yaml": shippedPack("gpu") });
  const workspace = await box.workspace(repo);
  return (text) => diagnose(workspace, { text });
}

test("every card has something safe to say, and every component is described", () => {
  cards.forEach(expectUsable);
  for (const { id, layer, purpose, failure_effect, checks } of components)
    expect([layer, purpose, failure_effect, checks[0]], id).not.toContain(undefined);
});

test("each Xid leads to one card, whatever other numbers its line has", async () => {
  const find = await diagnosing();
  for (const { id, codes } of cards) {
    for (const { value } of codes.filter(({ name }) => name === "Xid"))
      expect(idsOf(await find(`${xid(value, "79").trim()}, channel 31, after 45 seconds`))).toEqual([id]);
  }
});

test.each([
  ["[FIRING:1] GPUOperatorNodeDeploymentDriverFailed gpu-7", "gpu-driver-not-loaded", "exact"],
  ["XidCriticalError: Xid=79 on Device=GPU-1; marking device as unhealthy.", "xid-79", "exact"],
  ["0/4 nodes are available: 4 Insufficient nvidia.com/gpu.", "gpu-none-allocatable", "exact"],
  ["graphics card dropped off the bus", "xid-79", "approximate"],
])("%j leads to %s", async (text, id, match) => {
  expect((await (await diagnosing())(text)).matches[0]).toMatchObject({ id, match });
});

test("a known issue names its versions, and a pod's name leads down the stack", async () => {
  const find = await diagnosing();
  expect((await find("nvidia-dcgm-exporter-q7x   0/1   Init:RunContainerError")).matches).toMatchObject([
    { id: "gpu-operator-crio-init", warnings: expect.arrayContaining([expect.stringContaining("25.10.1")]) },
  ]);
  expect((await find("nvidia-device-plugin-daemonset-q7x")).matches[0].components).toEqual([
    "container-toolkit",
    "gpu-driver",
    "gpu-operator",
    "gpu-device",
    "node-feature-discovery",
  ]);
});
