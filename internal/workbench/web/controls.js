// The controls. They only show what the engine reads in the YAML, and tell it what the user did.

import { addElement, find, setText } from "./dom.js";
import { addButton, element, elements, onSubmit, setOptions } from "./ui.js";

/** The vertex to show if none is chosen: the first that is no source. @param {Form} form @param {string} name */
export function chosenVertex({ vertices }, name) {
  return vertices.find((v) => v.name === name) ?? vertices.find((v) => v.inputs.length > 0) ?? vertices[0];
}

export class Controls {
  #root = element("#controls");
  #policy = find(document, "#policy", HTMLSelectElement);
  #debloat = find(document, "#debloat", HTMLInputElement);
  #vertex = find(document, "#vertex", HTMLSelectElement);
  #refusal = element("#refused");
  /** @type {Record<string, Dial>} */
  #dials = {};
  /** Puts the list and the tick back as the YAML has them. */
  #resetChoices = () => {};
  #onMove;

  /** @param {(move: Move) => Promise<void>} onMove rejects with the reason if the move is refused @param {Go} go */
  constructor(onMove, go) {
    this.#onMove = onMove;
    this.#policy.addEventListener("change", () =>
      this.#move(this.#policy, { control: "policy", value: this.#policy.value }),
    );
    this.#debloat.addEventListener("change", () =>
      this.#move(this.#debloat, { control: "debloat", value: String(this.#debloat.checked) }),
    );
    this.#vertex.addEventListener("change", () => go({ vertex: this.#vertex.value }, true));
    for (const dial of elements(this.#root, ".dial")) this.#wireDial(dial);
    for (const control of ["add-failure", "add-stall"]) {
      const form = element(`#${control}`);
      onSubmit(form, ({ at, length }) => this.#move(form, { control, value: at, length }));
    }
  }

  /** @param {HTMLElement} dial */
  #wireDial(dial) {
    const control = dial.dataset.control ?? "";
    const [slider, field] = dial.querySelectorAll("input");
    slider.addEventListener("input", () => {
      field.value = slider.ariaValueText = this.#dials[control].steps[slider.valueAsNumber];
    });
    for (const input of [slider, field])
      input.addEventListener("change", () => this.#move(field, { control, value: field.value }));
  }

  /** @param {HTMLElement} source @param {Move} move */
  async #move(source, move) {
    this.clearRefusal();
    try {
      await this.#onMove({ vertex: this.#vertex.value, ...move });
    } catch (error) {
      if (source instanceof HTMLInputElement) source.ariaInvalid = "true";
      this.#resetChoices();
      setText(this.#refusal, error instanceof Error ? error.message : "");
      this.#refusal.hidden = false;
      (source.closest(".control") ?? source).after(this.#refusal);
      this.#refusal.scrollIntoView({ block: "nearest" });
    }
  }

  /** They are off while the YAML has errors. @param {boolean} on */
  enable(on) {
    for (const group of this.#root.querySelectorAll("fieldset")) group.disabled = !on;
  }

  /** @param {Form} form @param {string} vertexName */
  show(form, vertexName) {
    const vertex = chosenVertex(form, vertexName);
    for (const name of form.ownPolicies) {
      if (![...this.#policy.options].some(({ value }) => value === name)) this.#policy.add(new Option(name, name));
    }
    this.#resetChoices = () => {
      [this.#policy.value, this.#debloat.checked] = [form.policy, form.debloat];
    };
    this.#resetChoices();
    setText(
      element("#policy-help"),
      this.#policy.selectedOptions[0]?.dataset.help ?? "A policy of this program's own.",
    );
    setOptions(
      this.#vertex,
      form.vertices.map(({ name }) => name),
      vertex.name,
    );
    this.#dials = { ...form.dials, ...vertex.dials };
    if (form.policy !== "timeout") delete this.#dials["aligned-timeout"];
    if (!form.debloat) delete this.#dials["debloat-target"];
    for (const dial of elements(this.#root, ".dial")) this.#showDial(dial);
    for (const field of this.#root.querySelectorAll("input[name=at]")) field.setAttribute("value", form.midway);
    this.#showEvents(form);
  }

  /** @param {HTMLElement} root */
  #showDial(root) {
    const [dial, control] = [this.#dials[root.dataset.control ?? ""], root.parentElement];
    if (control) control.hidden = !dial;
    if (!dial) return;
    const [slider, field] = root.querySelectorAll("input");
    Object.assign(slider, { max: dial.steps.length - 1, value: dial.at, ariaValueText: dial.text });
    // A refused text stays, beside its message, for the user to mend.
    if (!field.ariaInvalid) field.value = dial.text;
    const note = control?.querySelector(".note span");
    if (note) setText(note, dial.note);
  }

  /** Takes away the message about a refused move. */
  clearRefusal() {
    this.#refusal.hidden = true;
    for (const field of this.#root.querySelectorAll("[aria-invalid]")) field.ariaInvalid = null;
  }

  /** @param {Form} form */
  #showEvents({ failures, vertices }) {
    const list = element("#events");
    if (list.contains(document.activeElement)) element("#add-failure button").focus();
    list.replaceChildren();
    /** @param {string} text @param {Move} removal */
    const add = (text, removal) => {
      const item = addElement(list, "li", "", text);
      addButton(item, "small", "✕", () => this.#move(list, removal)).ariaLabel = `Remove: ${text}`;
    };
    for (const [i, failure] of failures.entries()) add(failure, { control: "remove-failure", value: `${i}` });
    for (const { name, stalls } of vertices) {
      for (const [i, stall] of stalls.entries())
        add(`${name} stalls ${stall}`, { control: "remove-stall", vertex: name, value: `${i}` });
    }
  }
}
