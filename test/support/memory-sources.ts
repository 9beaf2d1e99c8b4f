/** Sources for `compile`, for tests that compile too often to start the CLI each time. */
export function memorySources(files) {
  const sourceFiles = Object.entries(files).map(([name, value]) => ({
    name,
    text: JSON.stringify(value),
  }));
  return { workspace: {}, files: sourceFiles, diagnostics: [] };
}
