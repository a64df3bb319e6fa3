// What the viewer asks of the browser. src/app/platform/web.rs declares these functions for Rust.

import { Recording } from "./recording.js";

/** The same limits as on a desktop. One byte more is read, so that the Rust code sees a longer file and refuses it. */
const MAX_SCENE_BYTES = 1 << 20;
const MAX_MODEL_BYTES = 64 << 20;
/** A checkpoint or a track file is held three times over while it opens, and WebAssembly has 4 GiB. */
const MAX_WHOLE_BYTES = 1 << 30;

/** @type {{name: string, bytes: Uint8Array} | undefined} */
let arrivedFile;

/** @param {string} id @returns {HTMLElement} */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @returns {HTMLElement} */
export const canvas = () => element("viewer");

/** Sets what the page shows. @param {string} id A state that style.css knows, such as "failed". @returns {void} */
export function setPageState(id) {
  document.body.dataset.state = id;
}

/** @param {string} why @returns {void} */
export function fail(why) {
  if (isChecking()) return addToReport(`FAILED  ${why}`, true);
  element("why").textContent ||= why;
  setPageState("failed");
}

/** @param {string} title @returns {void} */
export function showViewer(title) {
  document.title = title;
  setPageState("running");
  canvas().focus();
}

/** @param {File | undefined} file @returns {Promise<void>} */
export async function receive(file) {
  if (!file) return;
  const isReadWhole = /\.(stormo|csv|tsv|txt|dat|parquet|npy|npz|h5|hdf5|slp|pickle)$/i.test(file.name);
  if (isReadWhole && file.size > MAX_WHOLE_BYTES) return tell("A page opens checkpoints and tracks of up to 1 GiB.");
  const limit = /\.glb$/i.test(file.name) ? MAX_MODEL_BYTES : MAX_SCENE_BYTES;
  const part = isReadWhole ? file : file.slice(0, limit + 1);
  arrivedFile = { name: file.name, bytes: new Uint8Array(await part.arrayBuffer()) };
}

/**
 * The viewer acts a frame after a click, and Safari opens a file picker or writes the clipboard only during one.
 * So for those the page shows a dialog, whose own button the user presses.
 * @param {string} id @returns {HTMLDialogElement}
 */
export const dialog = (id) => /** @type {HTMLDialogElement} */ (element(id));

/** @returns {void} */
export const browse = () => dialog("opening").showModal();

/** Goes to the page that tests the GPU. @returns {void} */
export const openCheck = () => location.assign("?check");

/** @returns {boolean} */
export const isChecking = () => location.search === "?check";

/** @param {string} lines @param {boolean} isLast @returns {void} */
export function addToReport(lines, isLast) {
  element("report").textContent += lines;
  console.log(lines.trimEnd());
  element("check").ariaBusy = String(!isLast);
}

/** @returns {typeof arrivedFile} */
export function takeFile() {
  const file = arrivedFile;
  arrivedFile = undefined;
  return file;
}

/**
 * Returns the address's fragment once for each visit. The history records that it was taken, so that a reload keeps
 * the user's changes rather than opening the link again.
 * @returns {string | undefined}
 */
export function takeLink() {
  if (!location.hash || history.state === location.hash) return undefined;
  history.replaceState(location.hash, "");
  return location.hash;
}

/** @param {string} text @returns {void} */
export function copy(text) {
  navigator.clipboard.writeText(text).catch(() => {
    element("uncopied").textContent = text;
    dialog("copying").showModal();
  });
}

/** @param {string} fragment @returns {void} */
export function share(fragment) {
  history.replaceState(fragment, "", fragment);
  copy(location.href);
}

/** @param {string} text @returns {void} */
export const tell = (text) => alert(text);

/** @param {string} name @param {Uint8Array} bytes @returns {void} */
export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes.slice()]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {string} name @param {number} width @param {number} height @param {number} fps @param {number} frames
 * @returns {Recording}
 */
export function recordVideo(name, width, height, fps, frames) {
  return new Recording({ width, height, fps, frames }, (bytes) => download(name, bytes));
}

/** @returns {string} */
export const settingsKey = () => "stormo/settings.toml";

/** @param {string} key @returns {string | null} */
export function stored(key) {
  try {
    return localStorage.getItem(key);
  } catch {
    // Storage is blocked, which the user is told at the first write.
    return null;
  }
}

/** @param {string} key @param {string | undefined} text @returns {string | undefined} The reason for a refusal. */
export function store(key, text) {
  try {
    text === undefined ? localStorage.removeItem(key) : localStorage.setItem(key, text);
  } catch (error) {
    return String(error);
  }
}

/** Moves the remembered settings out of the way. @returns {void} */
export function startAfresh() {
  const key = settingsKey();
  const text = stored(key);
  if (text !== null) store("stormo/settings-failed.toml", text);
  store(key, undefined);
  location.replace(location.pathname);
}
