import { expect, test } from "vitest";
import { cpuMsOf, redact } from "../../fingerprint/support.ts";

test.each([
  "token: {",
  "secrets:\n ",
  "name: password value: x ",
  "name=password ",
  "'-p', ",
  "['-p",
  "- --token\n",
  "DB_PASSWORD=a ",
  "DB_PASSWORD=$",
  "password = <<EOT\n",
  "password: |\n ",
  'password: "a" -> ',
  'secrets: {"a":"{\\"',
  "a | password\n",
  "key,",
  "<secrets><a ",
  "secrets: [ ",
])("a flood of %j takes linear time", (part) => {
  const text = part.repeat(400_000 / part.length);
  expect(cpuMsOf(() => redact(text))).toBeLessThan(4000);
});
