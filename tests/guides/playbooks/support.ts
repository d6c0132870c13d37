import { describe } from "vitest";
import { newTeam } from "../../knowledge/team/support.ts";
import { hasServer } from "../../support/engines.ts";
import { writeFiles } from "../../support/scratch.ts";

export const onServer = describe.skipIf(!hasServer);

export const PLAYBOOK = `families:
  - { id: hardware, title: Broken hardware }
  - { id: memory, title: Too little memory }
synonyms:
  - [out of memory, oom]
components:
  - { id: kernel, layer: node }
  - { id: operator, depends_on: [kernel], schemas: [ClusterPolicy] }
  - { id: driver, names: ["nvidia-driver-*"], depends_on: [operator], checks: ["kubectl logs <pod>"] }
probes:
  - { id: count, kind: command, check: "ssh <node> nvidia-smi -L", supports_if: One is missing. }
  - { id: free, kind: metric, check: free -m }
runbooks:
  - { id: drain, steps: ["Cordon <node>.", "Open a ticket for <rack>."] }
cards:
  - id: off-bus
    family: hardware
    title: The GPU has left the bus
    codes: [{ name: Xid, value: 79 }]
    alerts: [GpuMissing]
    components: [driver]
    checks: ["kubectl describe node <node>"]
    fixes: ["Reseat the card in <node>."]
    disconfirmations: [Every GPU is listed.]
    probes: [count]
    runbook: drain
  - id: starved
    family: memory
    title: The trainer ran out of memory
    phrases: [failed to allocate]
    unless: [a port]
    fixes: [Lower the batch size.]
`;

export const xid = (code, bus = "3b") =>
  `[81.4] NVRM: Xid (PCI:0000:${bus}:00): ${code}, pid=412, name=python\n`;
export const idsOf = ({ matches }) => matches.filter(({ kind }) => kind === "playbook").map(({ id }) => id);

/** A team whose repository has the playbook, and one member of it. */
export async function newProject(url = undefined) {
  const team = await newTeam(url);
  team.box.commit(team.repo, { "docs/playbooks/gpu.yaml": PLAYBOOK });
  function member(name, variables = undefined) {
    const one = team.member(name, variables);
    const configure = (settings) =>
      writeFiles(one.env.WAYSIGN_HOME, { "config.yaml": JSON.stringify(settings) });
    configure({ cases: { grace: "1ms" } });
    return {
      ...one,
      configure,
      recall: (input, options) => one.json(["recall"], { input, exit: [0, 3], ...options }),
    };
  }
  return { ...team, member, ...member("west") };
}

export const LOGGED = [
  "The kernel lost it on gpu-7",
  "--supports",
  "off-bus",
  "--kind",
  "log",
  "--source",
  "dmesg on gpu-7",
];
export const PROBED = [
  "Seven of eight",
  "--supports",
  "off-bus",
  "--probe",
  "count",
  "--source",
  "nvidia-smi",
];

export async function investigate({ json }, ...evidence) {
  const { task } = await json([
    "investigate",
    "Lost a GPU on gpu-7",
    "--symptom",
    xid(79),
    "--set",
    "node=gpu-7",
  ]);
  for (const words of evidence) await json(["evidence", task.id, ...words]);
  return task.id;
}

export async function approvedCase(member, evidence = [LOGGED, PROBED], ...flags) {
  const task = await investigate(member, ...evidence);
  await member.json(["done", task, "Replaced the riser of gpu-7, at 10.1.2.3."]);
  return { task, ...(await member.json(["case", "approve", task, "--yes", ...flags])).case };
}
