// The YAML parser for lock files, in a module of its own so that it can be loaded on demand. A direct
// `import("yaml")` would not do: the package is CommonJS, and the bundle then gives it no named exports.
import { parseAllDocuments } from "yaml";

/** Returns the text's valid documents. */
export function parseYamlDocuments(text: string): unknown[] {
  // The failsafe schema keeps 3.10 a string. The check for duplicate keys is slow on a map with thousands.
  return parseAllDocuments(text, { schema: "failsafe", uniqueKeys: false, logLevel: "silent" })
    .filter(({ errors }) => errors.length === 0)
    .map((document) => document.toJS());
}
