// esbuild makes one chunk for each combination of import() targets that share a module. That would cut the
// code that every call needs into dozens of small files. This plugin has every target import that code, which
// keeps it in one chunk.
import { relative, resolve, sep } from "node:path";

const quoted = (path) => JSON.stringify(resolve(path));

/**
 * Each group has `modules`, and may have `notFor`, a pattern for the import() targets that must load without
 * them.
 */
export function groupedChunks(groups) {
  const importsFor = (target) =>
    groups
      .filter(({ notFor }) => !notFor?.test(target.replaceAll(sep, "/")))
      .flatMap(({ modules }) => modules.map((module) => `import ${quoted(module)};\n`))
      .join("");
  return {
    name: "grouped-chunks",
    setup(bundler) {
      bundler.onResolve({ filter: /^\..*\.ts$/ }, ({ kind, path, resolveDir }) =>
        kind === "dynamic-import"
          ? { path: relative(".", resolve(resolveDir, path)), namespace: "lazy" }
          : undefined,
      );
      bundler.onLoad({ filter: /^/, namespace: "lazy" }, ({ path }) => ({
        contents: `${importsFor(path)}export * from ${quoted(path)};`,
        resolveDir: ".",
      }));
    },
  };
}
