// The controls. They only show what the engine reads in the YAML, and tell it what the user did.

import { addElement, find, setText } from "./dom.js";
import { accept, isEdited, offer, revert, textFields } from "./fields.js";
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
  #shownEvents = "";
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
    this.#vertex.addEventListener("change", () => {
      this.revert(element("#of-vertex"));
      go({ vertex: this.#vertex.value }, true);
    });
    for (const dial of elements(this.#root, ".dial")) this.#wireDial(dial);
    for (const control of ["add-failure", "kill-taskmanager", "add-stall"]) {
      const form = element(`#${control}`);
      onSubmit(form, ({ at, ...rest }) => this.#move(form, { control, value: at, ...rest }));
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
    this.#refusal.hidden = true;
    source.ariaInvalid = null;
    try {
      await this.#onMove({ vertex: this.#vertex.value, ...move });
      if (source instanceof HTMLInputElement) accept(source, move.value);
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
    if (vertex.name !== this.#vertex.value) this.revert(element("#of-vertex"));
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
    for (const field of textFields(this.#root)) if (field.name === "at") offer(field, form.midway);
    setText(element("#taskmanager-help span"), String(form.taskManagers));
    this.#showEvents(form);
  }

  /** @param {HTMLElement} root */
  #showDial(root) {
    const [dial, control] = [this.#dials[root.dataset.control ?? ""], root.parentElement];
    if (control) control.hidden = !dial;
    if (!dial) return;
    const [slider, field] = root.querySelectorAll("input");
    slider.max = String(dial.steps.length - 1);
    // A text that is being typed stays. So does a refused one, beside its message, for the user to mend.
    if (!isEdited(field)) Object.assign(slider, { value: dial.at, ariaValueText: dial.text });
    offer(field, dial.text);
    const note = control?.querySelector(".note span");
    if (note) setText(note, dial.note);
  }

  /** Takes away what the engine has refused or not heard of, since it is about another job or vertex. */
  revert(root = this.#root) {
    if (root.contains(this.#refusal)) this.#refusal.hidden = true;
    for (const field of textFields(root)) {
      field.ariaInvalid = null;
      revert(field);
    }
  }

  /** @param {Form} form */
  #showEvents({ failures, vertices }) {
    const events = [
      ...failures.map((value) => ({ text: value, removal: { control: "remove-failure", value } })),
      ...vertices.flatMap(({ name, stalls }) =>
        stalls.map((value) => ({
          text: `${name} stalls ${value}`,
          removal: { control: "remove-stall", vertex: name, value },
        })),
      ),
    ];
    if (JSON.stringify(events) === this.#shownEvents) return; // a new button would miss a click that is under way
    this.#shownEvents = JSON.stringify(events);
    const list = element("#events");
    if (list.contains(document.activeElement)) element("#add-failure button").focus();
    list.replaceChildren();
    for (const { text, removal } of events) {
      addButton(addElement(list, "li", "", text), "small", "✕", () =>
        this.#move(list, removal),
      ).ariaLabel = `Remove: ${text}`;
    }
  }
}
