// JupyterLab would start Python only once it had drawn the notebook. This starts Python first, so the two load together.
// The first kernel then gets the worker that is already running, in place of a new one.
if (!crossOriginIsolated) { // on such a host the kernel uses another kind of worker
  const BrowserWorker = Worker;
  const running = new BrowserWorker(new URL("worker.js", document.currentScript.src), { type: "module" });
  window.pythonFailed = new Promise(resolve => running.addEventListener("message", ({ data }) => data?.couldNotStart && resolve()));
  window.Worker = function (address, options) {
    if (!String(address).includes("comlink.worker")) return new BrowserWorker(address, options);
    window.Worker = BrowserWorker;
    return running;
  };
}
window.askedFor = new URLSearchParams(location.search); // JupyterLab is about to rewrite the address
history.pushState = history.replaceState; // or that would add a step to the history, from which Back leads here again
