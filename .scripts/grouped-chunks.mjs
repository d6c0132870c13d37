// esbuild makes a chunk for each set of import() targets that reaches a module, which would cut what every call
// needs into dozens of files. If each target also imports those modules, they all stay in one.
import { relative, resolve, sep } from "node:path";

const quoted = (path) => JSON.stringify(resolve(path));

/** A group is `modules`, and `notFor`, which matches the targets that must load without it. */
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
