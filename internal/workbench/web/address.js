// The state as the part of the address after #, which a browser sends to no server.
// People keep such links, so a name here never changes its meaning.

/** A link may not unpack to more than two scenarios and a lab of the largest size. */
const MOST_UNPACKED = 8 * 2 ** 20;
const FIRST_SCENARIO = "slow-keyed";

/** The fields that stand in the address as they are, each with the values that it may have. The first is its default. */
const CHOICES = {
  page: ["job", "labs"],
  editor: ["controls", "yaml"],
  view: ["replay", "why", "advice", "plots", "tables"],
  against: ["before", "variants"],
};
const FREE_TEXTS = /** @type {const} */ (["vertex", "goal", "lab", "seed", "checkpoint"]);

/** @param {object} value */
async function pack(value) {
  const stream = new Blob([JSON.stringify(value)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {string} packed */
async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (letter) =>
    letter.charCodeAt(0),
  );
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks = [];
  for (let size = 0, next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > MOST_UNPACKED) throw new Error("it is too large");
    chunks.push(next.value);
  }
  return JSON.parse(await new Blob(chunks).text());
}

/** Anybody can write a link, so each field is made a text. @param {Partial<Record<keyof Draft, unknown>>} draft @returns {Draft} */
function draftFrom({ name = "", text = "", variant = "" }) {
  return { name: String(name), text: String(text), variant: String(variant) };
}

/** @param {Catalogue} catalogue @param {string} name @returns {Draft} */
export function builtinDraft(catalogue, name) {
  return { name, text: catalogue.scenarios[name], variant: "" };
}

/** @param {Catalogue} catalogue @param {Draft} draft */
export function isBuiltin(catalogue, { name, text }) {
  return catalogue.scenarios[name] === text;
}

/** @param {State} state @param {Catalogue} catalogue */
export async function addressOf(state, catalogue) {
  const { draft, before, labText } = state;
  const fields = new URLSearchParams();
  const plain = isBuiltin(catalogue, draft) && !before && !labText;
  if (plain) fields.set("scenario", draft.name);
  if (plain && draft.variant) fields.set("variant", draft.variant);
  for (const [name, [usual]] of Object.entries(CHOICES)) {
    const value = state[/** @type {keyof typeof CHOICES} */ (name)];
    if (value !== usual) fields.set(name, value);
  }
  for (const name of FREE_TEXTS) if (state[name]) fields.set(name, state[name]);
  if (state.step) fields.set("step", String(state.step));
  for (const [id, answer] of Object.entries(state.answers)) fields.set(`answer.${id}`, answer);
  if (state.solve) fields.set("solve", "1");
  if (!plain) fields.set("files", await pack({ draft, before, labText }));
  return `#${fields}`;
}

/** The state in an address, and what of it could not be read. @param {string} address @param {Catalogue} catalogue */
export async function stateOf(address, catalogue) {
  const fields = new URLSearchParams(address.slice(1));
  /** @param {string} name */
  const text = (name) => fields.get(name) ?? "";
  /** @param {keyof typeof CHOICES} name */
  const choice = (name) => CHOICES[name].find((value) => value === text(name)) ?? CHOICES[name][0];
  const known = Object.hasOwn(catalogue.scenarios, text("scenario"));
  const answers = [...fields].filter(([name]) => name.startsWith("answer."));
  /** @type {State} */
  const state = {
    page: text("lab") && !fields.has("scenario") && !fields.has("files") ? "labs" : choice("page"),
    draft: { ...builtinDraft(catalogue, known ? text("scenario") : FIRST_SCENARIO), variant: text("variant") },
    before: null,
    editor: choice("editor"),
    vertex: text("vertex"),
    view: choice("view"),
    against: choice("against"),
    goal: text("goal"),
    checkpoint: text("checkpoint"),
    step: Number(text("step")) || 0,
    lab: text("lab"),
    labText: "",
    seed: text("seed"),
    answers: Object.fromEntries(answers.map(([name, answer]) => [name.slice("answer.".length), answer])),
    solve: fields.has("solve"),
  };
  let fault =
    fields.has("scenario") && !known ? `No built-in scenario is named “${text("scenario").slice(0, 60)}”.` : "";
  if (fields.has("files")) {
    try {
      const { draft, before, labText = "" } = await unpack(text("files"));
      Object.assign(state, {
        draft: draftFrom(draft),
        before: before ? draftFrom(before) : null,
        labText: String(labText),
      });
    } catch {
      fault = "The scenario in this link is damaged, cut off or too large. Ask for the whole link, or for the file.";
    }
  }
  return { state, fault: fault && `${fault} This is ${FIRST_SCENARIO} instead.` };
}
