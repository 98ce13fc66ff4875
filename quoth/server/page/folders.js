// The library's paths as rows of folders and files. No folder may crowd out the others.

const OPEN_UP_TO = 20; // a folder with more documents starts closed
const ENTRIES_A_PAGE = 100;

const emptyFolder = (path) => ({ path, count: 0, folders: new Map(), files: [] });

const byName = new Intl.Collator(undefined, { numeric: true }).compare;

export function treeOf(paths) {
  const root = emptyFolder("");
  for (const path of paths.toSorted(byName)) {
    const names = path.split("/").slice(0, -1);
    let folder = root;
    names.forEach((name, depth) => {
      if (!folder.folders.has(name)) folder.folders.set(name, emptyFolder(names.slice(0, depth + 1).join("/")));
      folder = folder.folders.get(name);
      folder.count++;
    });
    folder.files.push(path);
  }
  return root;
}

/** What is in sight of a folder: its subfolders, then its files, a page at a time. `choices` has what the user did. */
export function rowsOf(folder, choices, depth = 0) {
  const most = (choices.get(folder.path)?.pages ?? 1) * ENTRIES_A_PAGE;
  const entries = folder.folders.size + folder.files.length;
  const inner = [...folder.folders.values()].slice(0, most);
  const files = folder.files.slice(0, most - inner.length);
  const folderRows = inner.flatMap((each) => {
    const open = choices.get(each.path)?.open ?? (each.count <= OPEN_UP_TO || entries === 1);
    const row = { kind: "folder", path: each.path, depth, count: each.count, open };
    return [row, ...(open ? rowsOf(each, choices, depth + 1) : [])];
  });
  const more = entries > most ? [{ kind: "more", path: folder.path, depth, count: entries - most }] : [];
  return [...folderRows, ...files.map((path) => ({ kind: "file", path, depth })), ...more];
}
