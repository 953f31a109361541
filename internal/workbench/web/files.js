// Files that come in, picked or dropped, and files that go out.

import { find } from "./dom.js";
import { askText, Failure, messageOf, send } from "./engine.js";
import { UNANSWERED } from "./labs.js";
import { saveFile } from "./save.js";
import { element, elements, onSubmit, say } from "./ui.js";

/** The engine's own limit. It is checked here too, so that a huge file is not even read. */
const MOST_MIB = 32;

/** @typedef {import("./workbench.js").App} App */

/** @param {App} app @param {File} file @param {string} job of a dump that has several */
async function openFile(app, file, job = "") {
  say(`Reading ${file.name}…`, "busy");
  try {
    if (file.size > MOST_MIB * 2 ** 20) {
      throw new Error(`${file.name} is past the limit of ${MOST_MIB} MiB; \`ckptsim import\` reads larger dumps.`);
    }
    const query = new URLSearchParams({ name: file.name, job });
    /** @type {Opened} */
    const { draft, lab, overrides, notes } = JSON.parse(
      await send(`open?${query}`, new Uint8Array(await file.arrayBuffer())),
    );
    if (draft) app.openDraft(draft);
    if (lab) app.go({ page: "labs", lab: file.name, labText: lab, ...UNANSWERED });
    if (overrides) {
      app.go({ page: "job" }, true);
      await app.job.edit({ overrides });
    }
    say(notes);
  } catch (error) {
    say(messageOf(error), "wrong");
    element("#which-job").hidden = !(error instanceof Failure && error.needsJob);
  }
}

/** @param {App} app */
export function wireOpening(app) {
  const picker = find(document, "#file", HTMLInputElement);
  /** @type {File | undefined} */
  let last;
  /** @param {FileList | null | undefined} files */
  const openFirst = (files) => {
    last = files?.[0];
    if (last) openFile(app, last);
  };
  element("#pick").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    openFirst(picker.files);
    picker.value = ""; // so that the same file can be picked again
  });
  onSubmit(element("#which-job"), ({ job }) => last && openFile(app, last, job));

  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") openFirst(event.dataTransfer.files);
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
    button.addEventListener("click", () => {
      close();
      download(app.state.draft, button.dataset.download ?? "");
    });
  }
  menu.addEventListener("keydown", ({ key }) => key === "Escape" && close());
  addEventListener("click", ({ target }) => target instanceof Node && !menu.contains(target) && close());
}
