/** @typedef {{ path: string, file: File }} Part */

/**
 * The files of a drop, with those in its folders. Call it within the event: the browser then empties the transfer.
 * @param {DataTransfer} transfer
 * @returns {Promise<Part[]>}
 */
export async function droppedParts(transfer) {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return (await Promise.all(entries.map(partsOf))).flat();
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Part[]>}
 */
async function partsOf(entry) {
  if (entry.isFile) {
    const file = await new Promise((done, fail) => /** @type {FileSystemFileEntry} */ (entry).file(done, fail));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const parts = [];
  // A reader gives a folder's entries in batches, and then an empty one.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (batch.length === 0) {
      return parts;
    }
    parts.push(...(await Promise.all(batch.map(partsOf))).flat());
  }
}
