// Starts the viewer, or says why it cannot.

import {
  addToReport,
  copy,
  dialog,
  element,
  fail,
  isChecking,
  openCheck,
  receive,
  setPageState,
  startAfresh,
} from "./host.js";

/** The viewer gets these even with Ctrl held. It learns of a modifier only from that key's own event. */
const VIEWERS_KEYS = ["control", "meta", "shift", "a", "f", "s", "y", "z"];

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  receive(event.dataTransfer?.files[0]);
  dialog("opening").close();
});
// The viewer would otherwise take the browser's own shortcuts.
addEventListener(
  "keydown",
  (event) => {
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    const isShortcut = hasModifier && !VIEWERS_KEYS.includes(event.key.toLowerCase());
    if (isShortcut || ["F5", "F6", "F11"].includes(event.key)) event.stopPropagation();
  },
  { capture: true },
);
element("again").addEventListener("click", () => location.reload());
element("afresh").addEventListener("click", startAfresh);
element("open-check").addEventListener("click", openCheck);
element("copy-report").addEventListener("click", () => copy(element("report").innerText));
element("copy").addEventListener("click", () => navigator.clipboard.writeText(element("uncopied").innerText));
element("file").addEventListener("change", (event) => {
  const input = /** @type {HTMLInputElement} */ (event.target);
  receive(input.files?.[0]);
  // Without this, choosing the same file again would fire no event.
  input.value = "";
  dialog("opening").close();
});

/** wgpu panics on the GPUInternalError that comes when the driver cannot compile a pipeline. @returns {void} */
function reportInternalErrorsAsInvalid() {
  const pop = GPUDevice.prototype.popErrorScope;
  GPUDevice.prototype.popErrorScope = async function () {
    const error = await pop.call(this);
    return error instanceof GPUInternalError ? new GPUValidationError(error.message) : error;
  };
}

try {
  if (await navigator.gpu?.requestAdapter()) {
    reportInternalErrorsAsInvalid();
    if (isChecking()) {
      setPageState("check");
      addToReport(`${navigator.userAgent}\n`, false);
    }
    const { default: start } = await import("./stormo.js");
    await start();
    // A private window may refuse, and the viewer then only needs the network.
    navigator.serviceWorker?.register("offline.js").catch(() => {});
  } else {
    setPageState("unsupported");
  }
} catch (error) {
  fail(String(error));
}
