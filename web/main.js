// Starts the viewer, or says why it cannot.

import { explain, fail, receive, startAfresh } from "./host.js";

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  receive(event.dataTransfer?.files[0]);
});
// The viewer would otherwise take the browser's own shortcuts.
addEventListener(
  "keydown",
  (event) => {
    const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !["a", "z"].includes(event.key);
    if (isShortcut || ["F5", "F6", "F11"].includes(event.key)) event.stopPropagation();
  },
  { capture: true },
);
document.getElementById("again")?.addEventListener("click", () => location.reload());
document.getElementById("afresh")?.addEventListener("click", startAfresh);

try {
  if (await navigator.gpu?.requestAdapter()) {
    const { default: start } = await import("./stormo.js");
    await start();
    // A private window may refuse, and the viewer then only needs the network.
    navigator.serviceWorker?.register("offline.js").catch(() => {});
  } else {
    explain("unsupported");
  }
} catch (error) {
  fail(String(error));
}
