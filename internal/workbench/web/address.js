// The state as the part of the address after #, which a browser sends to no server.
// People keep such links, so a name here never changes its meaning. They also pass them on,
// so an address has only what the page in view shows, and no answer to a lab.

/** A link may not unpack to more than two scenarios and a lab of the largest size. */
const MOST_UNPACKED = 8 * 2 ** 20;
const FIRST_SCENARIO = "slow-keyed";

/** The fields that stand in the address as they are, each with the values that it may have. The first is its default. */
const CHOICES = {
  page: ["job", "labs", "primer", "history"],
  editor: ["controls", "yaml"],
  view: ["replay", "why", "advice", "plots", "tables", "real"],
  against: ["before", "variants"],
};

/** The fields that each page has in its address, beside any files. @type {Record<string, (keyof State)[]>} */
const FIELDS = {
  job: ["editor", "view", "against", "vertex", "goal", "checkpoint", "step"],
  labs: ["page", "lab", "seed", "view", "checkpoint", "step"],
  primer: ["page"],
  history: ["page"],
};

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
  const { page, draft, before, labText, jobs } = state;
  const fields = new URLSearchParams();
  const plain = isBuiltin(catalogue, draft) && !before;
  if (page === "job" && plain) fields.set("scenario", draft.name);
  if (page === "job" && plain && draft.variant) fields.set("variant", draft.variant);
  for (const name of page === "labs" && !state.lab ? FIELDS.primer : FIELDS[page]) {
    const usual = CHOICES[/** @type {keyof typeof CHOICES} */ (name)]?.[0];
    if (state[name] && state[name] !== usual) fields.set(name, String(state[name]));
  }
  const files = { job: !plain && { draft, before }, labs: labText && { labText }, history: { jobs } }[page];
  if (files) fields.set("files", await pack(files));
  return `#${fields}`;
}

/**
 * The state in an address, what it gives to a lab, and what of it could not be read.
 * @param {string} address @param {Catalogue} catalogue @param {State} [kept] has the pages that the address is not about
 */
export async function stateOf(address, catalogue, kept) {
  const fields = new URLSearchParams(address.slice(1));
  /** @param {string} name */
  const text = (name) => fields.get(name) ?? "";
  /** @param {keyof typeof CHOICES} name */
  const choice = (name) => CHOICES[name].find((value) => value === text(name)) ?? CHOICES[name][0];
  const page = text("lab") && !fields.has("scenario") && !fields.has("files") ? "labs" : choice("page");
  const known = Object.hasOwn(catalogue.scenarios, text("scenario"));
  let fault =
    fields.has("scenario") && !known ? `No built-in scenario is named “${text("scenario").slice(0, 60)}”.` : "";
  /** @type {{draft?: Draft, before?: Draft, labText?: string, jobs?: object[]}} */
  let files = {};
  try {
    if (fields.has("files")) files = { ...(await unpack(text("files"))) };
  } catch {
    fault = "The file in this link is damaged, cut off or too large. Ask for the whole link, or for the file.";
  }

  const builtin = { ...builtinDraft(catalogue, known ? text("scenario") : FIRST_SCENARIO), variant: text("variant") };
  const job = {
    draft: files.draft ? draftFrom(files.draft) : builtin,
    before: files.before ? draftFrom(files.before) : null,
    editor: choice("editor"),
    vertex: text("vertex"),
    against: choice("against"),
    goal: text("goal"),
  };
  const lab = { lab: text("lab"), labText: String(files.labText ?? ""), seed: text("seed") };
  /** @type {State} */
  const state = {
    ...job,
    ...lab,
    jobs: [],
    ...kept,
    ...(page === "job" ? job : {}),
    ...(page === "labs" ? lab : {}),
    ...(Array.isArray(files.jobs) ? { jobs: files.jobs } : {}),
    page,
    view: choice("view"),
    checkpoint: text("checkpoint"),
    step: Number(text("step")) || 0,
  };
  const answers = [...fields].filter(([name]) => name.startsWith("answer."));
  /** @type {Given} */
  const given = {
    answers: Object.fromEntries(answers.map(([name, answer]) => [name.slice("answer.".length), answer])),
    solve: fields.has("solve"),
  };
  if (fault) Object.assign(state, job, { page: "job" });
  return { state, given, fault: fault && `${fault} This is ${FIRST_SCENARIO} instead.` };
}
