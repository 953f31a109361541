// The engine as WebAssembly. A worker does one request at a time and cannot be interrupted, so a
// request is cancelled by ending its worker. A spare one is kept ready for the request that follows.

import { find, setText } from "./dom.js";
import { element } from "./ui.js";

/** The limit that `ckptsim serve` keeps by itself. A worker has no second thread that could watch a clock. */
const PATIENCE_MS = 120_000;

/** @type {Promise<WebAssembly.Module> | undefined} */
let program;
/** @type {Worker[]} */
const idle = [];

/** Passes the download on, and shows how far it is: on a lecture hall's network it takes a while. @param {number} size 0 if unknown */
function withProgress(size) {
  const bar = find(document, "#loading progress", HTMLProgressElement);
  /** @param {number} bytes */
  const megabytes = (bytes) => (bytes / 1e6).toFixed(1);
  let got = 0;
  return new TransformStream({
    transform(chunk, next) {
      got += chunk.length;
      if (got <= size) bar.value = got / size;
      setText(element("#loading .note"), `${megabytes(got)}${got <= size ? ` of ${megabytes(size)}` : ""} MB`);
      next.enqueue(chunk);
    },
  });
}

async function compile() {
  const response = await fetch("engine.bin");
  if (!response.ok || !response.body)
    throw new Error(`The file engine.bin is missing beside this page (status ${response.status}).`);
  const unpacked = response.body
    .pipeThrough(withProgress(Number(response.headers.get("Content-Length"))))
    .pipeThrough(new DecompressionStream("gzip"));
  try {
    return await WebAssembly.compileStreaming(
      new Response(unpacked, { headers: { "Content-Type": "application/wasm" } }),
    );
  } catch (cause) {
    const why = "The file engine.bin came cut off or damaged, or this browser does not allow WebAssembly.";
    throw new Error(`${why} Reload the page to try again.`, { cause });
  }
}

/** @param {WebAssembly.Module} compiled */
function startWorker(compiled) {
  const worker = new Worker("worker.js");
  worker.postMessage(compiled);
  return worker;
}

/**
 * @param {string} path @param {Uint8Array} body @param {AbortSignal} signal @param {OnProgress} onProgress
 * @returns {Promise<{failed: boolean, text: string}>}
 */
export async function askWorker(path, body, signal, onProgress) {
  program ??= compile();
  const compiled = await program;
  signal.throwIfAborted();
  const worker = idle.pop() ?? startWorker(compiled);
  const done = new AbortController();
  const timer = setTimeout(() => worker.dispatchEvent(new Event("overtime")), PATIENCE_MS);
  try {
    /** @type {{failed: boolean, body: Uint8Array}} */
    const reply = await new Promise((resolve, reject) => {
      const until = { signal: done.signal };
      /** @param {string} why */
      const stopped = (why) =>
        reject(new Error(`${why} Shorten the duration, or save the scenario and use the command line.`));
      const crashed = () => stopped("The simulator stopped, perhaps for want of memory.");
      /** @param {MessageEvent} message a text tells of progress */
      const heard = ({ data }) => (typeof data === "string" ? onProgress(data) : data ? resolve(data) : crashed());
      worker.addEventListener("message", heard, until);
      worker.addEventListener("error", crashed, until);
      worker.addEventListener("overtime", () => stopped("The work was stopped after 2 minutes."), until);
      signal.addEventListener("abort", () => reject(signal.reason), until);
      worker.postMessage({ path: `/${path}`, body });
    });
    idle.push(worker);
    return { failed: reply.failed, text: new TextDecoder().decode(reply.body) };
  } catch (error) {
    worker.terminate();
    throw error;
  } finally {
    done.abort();
    clearTimeout(timer);
    // The one that has just worked is taken first, since it is sure to have started.
    if (idle.length < 2) idle.unshift(startWorker(compiled));
  }
}
