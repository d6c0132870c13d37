// What a case keeps of an investigation's words.
import fc from "fast-check";
import { expect, test } from "vitest";
import { snapshotOf } from "../../../src/guides/playbooks/investigations/snapshot.ts";

const XID = "NVRM: Xid (PCI:0000:3b:00): 79, pid=412, name=payroll-export";

function caseOf({ resolution = "", finding = "", scope = {} }) {
  const evidence = [{ id: "E-1", stance: "supports", kind: "log", source: "dmesg", excerpt: "79", finding }];
  const playbooks = { cards: [], components: [], probes: [] };
  return snapshotOf(
    { task: { title: "Lost" }, playbooks, scope, evidence, symptom: `boot\n${XID}` },
    resolution,
  );
}

test.each([
  ["peer:2001:db8::7 is down", "peer:<ip> is down"],
  ["2001:db8::7: timed out", "<ip>: timed out"],
  ["the net 2001:db8:5::/48", "the net <ip>/48"],
  ["node_192.0.2.7, db.192.0.2.8 and...192.0.2.9.", "node_<ip>, db.<ip> and...<ip>."],
  ["[2001:db8::7]:443, 192.0.2.7:80, 64:ff9b::192.0.2.7", "[<ip>]:443, <ip>:80, <ip>"],
])("an address is hidden in %s", (resolution, masked) => {
  expect(caseOf({ resolution }).resolution).toBe(masked);
});

test("times, bus addresses, versions and names in code stay", () => {
  const resolution =
    "At 03:12:45, 0000:3b:00.0 ran 535.104.05, v1.2.3.4 and 1.2.3.4.5 in std::bad_cast or Vec::add ::";
  expect(caseOf({ resolution }).resolution).toBe(resolution);
});

test("a value of the scope hides all of an address that it is, and splits none that it is a part of", () => {
  const scope = { gpu: "2", node: "192.0.2.7" };
  expect(caseOf({ resolution: "GPU 2 of 192.0.2.7 to 192.0.2.8", scope }).resolution).toBe(
    "GPU <gpu> of <node> to <ip>",
  );
});

test("a value of the scope leaves the masks of redaction whole", () => {
  const resolution = "user could not read /home/<user>";
  expect(caseOf({ resolution, scope: { role: "user" } }).resolution).toBe(
    "<role> could not read /home/<user>",
  );
});

test("no address is left, whatever stands around it", () => {
  const address = fc.oneof(fc.ipV4(), fc.ipV6()).filter((one) => /\d/.test(one));
  const [before, after] = [
    fc.constantFrom("", "to ", "(", "host=", "peer:"),
    fc.constantFrom("", ".", ")", ": no"),
  ];
  fc.assert(
    fc.property(before, address, after, (start, one, end) => {
      expect(caseOf({ resolution: start + one + end }).resolution).toBe(`${start}<ip>${end}`);
    }),
  );
});

test.each([
  [`The log says "${XID}"`, null],
  ["nvrm: xid (pci:0000:3b:00): 79, PID=412", null],
  ["Xid 79 came after boot", "Xid 79 came after boot"],
])("the finding %s is kept as %s", (finding, kept) => {
  expect(caseOf({ finding }).evidence[0].finding).toBe(kept);
});
