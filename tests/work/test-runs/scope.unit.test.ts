import { expect, test } from "vitest";
import { shellSteps } from "../../../src/fingerprint/classification/cached-steps.ts";
import { covers } from "../../../src/work/test-runs/scope.ts";

test.each([
  ["npm test", "npx vitest run cart.test.ts", true],
  ["pytest tests/ -q", "pytest", true],
  ["pytest tests/cart", "pytest tests/cart/test_sum.py::test_zero", true],
  ["pytest -k sum", "pytest -x -k sum", true],
  ["go test ./...", "go test ./pkg/cart -run TestSum", true],
  ["npx vitest run --config tests/vitest.config.ts", "npm test", true],
  ["npm run test:unit && npm run test:e2e", "npm run test:e2e", true],
  ["node --test cart.test.js", "npm test", false],
  ["npm test -- cart", "npm test", false],
  ["pytest -k sum", "pytest", false],
  ["pytest -k sum", "pytest -k tax", false],
  ["pytest tests/test_cart.py", "pytest tests/test_cart.py tests/test_tax.py", false],
  ["go test ./pkg/cart", "go test ./...", false],
  ["npm run test:unit", "npm run test:e2e", false],
])("%j repeats the tests of %j: %s", (later, earlier, expected) => {
  expect(covers(shellSteps(later), shellSteps(earlier))).toBe(expected);
});
