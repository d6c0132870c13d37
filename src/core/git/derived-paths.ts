// Files that a tool writes, known by their names. They are left out of patches, and their conflicts are not
// mailed.

export const LOCK_FILE =
  /(^|\/)(npm-shrinkwrap\.json|go(\.work)?\.sum|Package\.resolved)$|[.-]lock(b|file|\.json|\.ya?ml|\.hcl)?$/;
export const GENERATED_PATH =
  /(^|\/)(dist|_*generated_*)\/|\.(min\.(js|css)|(js|css)\.map|snap|pb\.\w+|(g|gen|generated)\.\w+)$|_pb2(_grpc)?\.pyi?$/;

export const isDerivedPath = (path: string): boolean => LOCK_FILE.test(path) || GENERATED_PATH.test(path);
