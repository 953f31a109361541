// Files that come in, picked or dropped, and files that go out.

import { find, setText } from "./dom.js";
import { askText, Failure, messageOf, send } from "./engine.js";
import { saveFile } from "./save.js";
import { element, elements, onSubmit, say } from "./ui.js";

/** The engine's own limit. It is checked here too, so that a huge file is not even read. */
const MOST_MIB = 32;

/** @typedef {import("./workbench.js").App} App */

/** @param {App} app @param {Opened} opened */
async function take(app, { draft, lab, overrides, jobs = [], notes = [] }) {
  if (draft) app.openDraft(draft);
  if (draft?.text.includes("\nobserved:")) app.go({ view: "real" }, true);
  if (lab) app.labs.open({ lab: lab.name, labText: lab.text });
  if (draft && jobs.length === 1) await app.putBeside(jobs[0]);
  if (overrides) {
    app.go({ page: "job" }, true);
    await app.job.edit({ overrides }).catch((error) => {
      throw new Error(`The config file was not used. Mend this, and drop it again:\n${messageOf(error)}`);
    });
  }
  if (jobs.length > (draft ? 1 : 0)) app.go({ page: "history", jobs });
  say(notes.join("\n\n"));
}

/** Files that come later take the place of those that are still being read. */
let reading = new AbortController();

/** @param {App} app @param {File[]} files @param {string} job of a dump that has several */
async function openFiles(app, files, job = "") {
  reading.abort();
  reading = new AbortController();
  const [{ signal }, { page, draft }] = [reading, app.state];
  const names = files.map(({ name }) => name).join(", ");
  say(`Reading ${names}…`, "busy");
  try {
    const all = new Blob(files);
    if (all.size > MOST_MIB * 2 ** 20) {
      throw new Error(`${names} is past the limit of ${MOST_MIB} MiB; \`ckptsim import\` and \`history\` read more.`);
    }
    const query = new URLSearchParams({ job });
    for (const { name, size } of files) {
      query.append("name", name);
      query.append("size", String(size));
    }
    const unreadable = () =>
      Promise.reject(new Error(`${names} cannot be read. If it is a folder, drop the files in it.`));
    const showProgress = (/** @type {string} */ text) => setText(element("#message pre"), `Reading ${names}: ${text}`);
    /** @type {Opened} */
    const opened = JSON.parse(
      await send(`open?${query}`, new Uint8Array(await all.arrayBuffer().catch(unreadable)), signal, showProgress),
    );
    if (app.state.page !== page || app.state.draft !== draft) {
      say(`${names} has been read, while you went on with something else.`, "", "#open-now");
      await new Promise((go) => element("#open-now").addEventListener("submit", go, { once: true, signal }));
    }
    await take(app, opened);
  } catch (error) {
    if (!signal.aborted) say(messageOf(error), "wrong", error instanceof Failure && error.needsJob ? "#which-job" : "");
  }
}

/** @param {App} app */
export function wireOpening(app) {
  const picker = find(document, "#file", HTMLInputElement);
  /** @type {File[]} */
  let last = [];
  /** @param {FileList | null} files */
  const openAll = (files) => {
    last = [...(files ?? [])];
    if (last.length > 0) openFiles(app, last);
  };
  element("#pick").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    openAll(picker.files);
    picker.value = ""; // so that the same file can be picked again
  });
  onSubmit(element("#open-now"), () => say(""));
  onSubmit(element("#which-job"), ({ job }) => openFiles(app, last, job));

  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") openAll(event.dataTransfer.files);
    });
  }
}

/** @param {Draft} draft @param {string} kind */
async function download(draft, kind) {
  const stem = draft.name.replace(/\.(ya?ml|json)$/i, "").replace(/[^\p{L}\d_-]+/gu, "-") || "scenario";
  if (kind === "scenario") return saveFile(`${stem}.yaml`, new Blob([draft.text], { type: "application/yaml" }));
  const [ending, type] = kind === "report" ? ["html", "text/html"] : ["json", "application/json"];
  say(`Making ${stem}.${ending}…`, "busy");
  try {
    saveFile(`${stem}.${ending}`, new Blob([await askText(kind, draft)], { type }));
    say("");
  } catch (error) {
    say(messageOf(error), "wrong");
  }
}

/** @param {App} app */
export function wireSaving(app) {
  const menu = find(document, "#save", HTMLDetailsElement);
  const close = () => {
    if (menu.contains(document.activeElement)) element("#save summary").focus();
    menu.open = false;
  };
  for (const button of elements(menu, "[data-download]")) {
    button.addEventListener("click", async () => {
      close();
      download(await app.job.latestDraft(), button.dataset.download ?? "");
    });
  }
  menu.addEventListener("keydown", ({ key }) => key === "Escape" && close());
  addEventListener("click", ({ target }) => target instanceof Node && !menu.contains(target) && close());
}
