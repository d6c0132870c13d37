/** A part of Node's insides, without the warning that it may give. Throws where this Node does not offer it. */
export function legacyBinding<Binding>(name: string): Binding {
  const { noDeprecation } = process;
  try {
    process.noDeprecation ||= true;
    return (process as unknown as { binding(name: string): Binding }).binding(name);
  } finally {
    if (!noDeprecation) process.noDeprecation = false;
  }
}
