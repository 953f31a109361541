// Runs the Go program in a thread of its own. The first message is the compiled program, and each later one a request.

const scope = /** @type {EngineScope} */ (/** @type {unknown} */ (self));
scope.importScripts("wasm_exec.js");

/** @param {WebAssembly.Module} program */
async function start(program) {
  const go = new scope.Go();
  go.run(await WebAssembly.instantiate(program, go.importObject)); // it returns once the program waits for requests
}

/** @type {Promise<void> | undefined} */
let started;
addEventListener("message", async ({ data }) => {
  if (!started) {
    started = start(data);
    return;
  }
  try {
    await started;
    scope.postMessage(scope.answer(data.path, data.body, (progress) => scope.postMessage(progress)));
  } catch {
    scope.postMessage(undefined);
  }
});
