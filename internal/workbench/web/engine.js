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

/** @param {string} path @param {Uint8Array<ArrayBuffer>} body @param {AbortSignal} signal */
async function askServer(path, body, signal) {
  const response = await fetch(path, { method: "POST", body, signal }).catch(() => {
    signal.throwIfAborted();
    throw new Error("There is no answer from `ckptsim serve`. Is it still running? The address keeps your scenario.");
  });
  const [failed, text] = [response.headers.has("Ckptsim-Failed"), await response.text()];
  if (!failed && !response.ok) throw new Error(text);
  return { failed, text };
}

/** @param {string} name of the endpoint, with any query @param {Uint8Array<ArrayBuffer>} body @param {AbortSignal} signal */
export async function send(name, body, signal = new AbortController().signal) {
  const ask = document.documentElement.dataset.engine === "worker" ? askWorker : askServer;
  const { failed, text } = await ask(`api/${name}`, body, signal);
  if (failed) throw new Failure(JSON.parse(text));
  return text;
}

/** @type {Map<string, string>} by request, the least recently used first */
const replies = new Map();

/** @param {string} name @param {object} request @param {AbortSignal} [signal] */
export async function askText(name, request, signal) {
  const body = JSON.stringify(request);
  const key = name + body;
  const reply = replies.get(key) ?? (await send(name, new TextEncoder().encode(body), signal));
  replies.delete(key);
  replies.set(key, reply);
  if (replies.size > REMEMBERED) replies.delete([...replies.keys()][0]);
  signal?.throwIfAborted();
  return reply;
}

/** @param {string} name @param {object} request @param {AbortSignal} [signal] */
export async function ask(name, request, signal) {
  return JSON.parse(await askText(name, request, signal));
}
