// Reads what Orca keeps on disk while its daemon runs, and so may remove a file at any moment.
import fs from 'node:fs';

function unlessGone(read, otherwise) {
  try {
    return read();
  } catch (error) {
    if (error.code === 'ENOENT') return otherwise;
    throw error;
  }
}

export const filesIn = (folder) =>
  unlessGone(() => fs.readdirSync(folder, { withFileTypes: true }), []).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    return entry.isDirectory() ? filesIn(path) : entry.isFile() ? path : [];
  });

/** Every byte in Orca's home. */
export const storedText = ({ home }, isWanted = (_path) => true) =>
  filesIn(home)
    .filter(isWanted)
    .map((path) => unlessGone(() => fs.readFileSync(path, 'latin1'), ''))
    .join('\n');
