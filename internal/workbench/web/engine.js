// Asks the Go engine, wherever it runs.

import { askWorker } from "./workers.js";

/** How many replies are kept, so that Back and a change of view need no new run. */
const REMEMBERED = 40;

/** What the engine says is wrong with a request. */
export class Failure extends Error {
  /** @param {{problems: Problem[], needsJob: boolean}} reply */
  constructor({ problems, needsJob }) {
    super(problems.map(({ line, text }) => (line ? `Line ${line}: ${text}` : text)).join("\n"));
    this.problems = problems;
    this.needsJob = needsJob;
  }
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** The server's marks for a line of progress, and for a reply that lists problems. */
const [PROGRESS, FAILURE] = ["\x11", "\x15"];

/** @param {string} path @param {Uint8Array<ArrayBuffer>} body @param {AbortSignal} signal @param {OnProgress} onProgress */
async function askServer(path, body, signal, onProgress) {
  let [text, ok] = ["", false];
  try {
    const response = await fetch(path, { method: "POST", body, signal });
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    for (let next = await reader?.read(); next && !next.done; next = await reader?.read()) {
      text += next.value;
      while (text.startsWith(PROGRESS) && text.includes("\n")) {
        onProgress(text.slice(1, text.indexOf("\n")));
        text = text.slice(text.indexOf("\n") + 1);
      }
    }
    ok = response.ok;
  } catch {
    signal.throwIfAborted();
    throw new Error("There is no answer from `ckptsim serve`. Is it still running? The address keeps your scenario.");
  }
  if (text.startsWith(FAILURE)) return { failed: true, text: text.slice(1) };
  if (!ok) throw new Error(text);
  return { failed: false, text };
}

/**
 * @param {string} name of the endpoint, with any query
 * @param {Uint8Array<ArrayBuffer>} body @param {AbortSignal} signal @param {OnProgress} onProgress
 */
export async function send(name, body, signal, onProgress) {
  const ask = document.documentElement.dataset.engine === "worker" ? askWorker : askServer;
  const { failed, text } = await ask(`api/${name}`, body, signal, onProgress);
  if (failed) throw new Failure(JSON.parse(text));
  return text;
}

/** @typedef {{reply: Promise<string>, stop: AbortController | undefined, progress: string, onProgress?: OnProgress}} Asked */

/** The requests that are answered or under way, the least recently used first. @type {Map<string, Asked>} */
const asked = new Map();

/** Stops the requests that the page waits for. Only a new job does: another view of the same one lets them go on. */
export function cancelWork() {
  for (const [key, { stop }] of asked) {
    stop?.abort();
    if (stop) asked.delete(key);
  }
}

/** @param {string} key @param {string} name @param {string} body @param {boolean} cancellable */
function start(key, name, body, cancellable) {
  const stop = new AbortController();
  /** @type {Asked} */
  const request = {
    stop: cancellable ? stop : undefined,
    progress: "",
    reply: send(name, new TextEncoder().encode(body), stop.signal, (progress) => {
      request.progress = progress;
      request.onProgress?.(progress);
    }),
  };
  request.reply.then(
    () => Object.assign(request, { stop: undefined, progress: "" }),
    () => asked.get(key) === request && asked.delete(key),
  );
  return request;
}

/**
 * @param {string} name @param {object} request
 * @param {AbortSignal} [signal] says that the reply is of no more use. Without one, the request is never cancelled.
 * @param {OnProgress} [onProgress]
 */
export async function askText(name, request, signal, onProgress) {
  signal?.throwIfAborted();
  const body = JSON.stringify(request);
  const key = name + body;
  const one = asked.get(key) ?? start(key, name, body, signal !== undefined);
  asked.delete(key);
  asked.set(key, one);
  if (asked.size > REMEMBERED) asked.delete([...asked.keys()][0]);
  one.onProgress = (progress) => signal?.aborted || onProgress?.(progress);
  if (one.progress) one.onProgress(one.progress);
  const reply = await one.reply;
  signal?.throwIfAborted();
  return reply;
}

/** @param {string} name @param {object} request @param {AbortSignal} [signal] */
export async function ask(name, request, signal) {
  return JSON.parse(await askText(name, request, signal));
}
