/** Makes a migration that a later waysign might ship. */
export const migrationAfter =
  (shipped) =>
  (sql, oldestClient = null) => ({
    version: shipped.length + 1,
    name: "later",
    checksum: "c",
    oldestClient,
    extensions: [],
    sql,
  });
