// Text only ever reaches the page through textContent, so users' names stay text.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} T
 * @param {ParentNode} root @param {string} selector @param {new () => T} type
 */
export function find(root, selector, type) {
  const element = root.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the page lacks ${selector}`);
  return element;
}

/** @template {Element} T @param {T} element @param {Attributes} attributes */
export function setAll(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    const text = typeof value === "number" ? String(Math.round(value * 100) / 100) : value;
    if (element.getAttribute(name) !== text) element.setAttribute(name, text);
  }
  return element;
}

/** @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {Element} parent @param {string} tag @param {Attributes} attributes */
export function addShape(parent, tag, attributes = {}, text = "") {
  const element = setAll(document.createElementNS(parent.namespaceURI, tag), attributes);
  element.textContent = text;
  return parent.appendChild(element);
}

/** @param {Element} parent @param {string} tag */
export function addElement(parent, tag, className = "", text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

/** @param {Box} box */
export function rectOf({ x, y, w, h }) {
  return { x, y, width: Math.max(0, w), height: Math.max(0, h) };
}

/** Shapes of one kind that are redrawn at every frame, without making new elements. */
export class Layer {
  #used = 0;

  /** @param {Element} parent @param {string} tag */
  constructor(parent, tag) {
    this.group = addShape(parent, "g");
    this.tag = tag;
  }

  /** @param {Attributes} attributes */
  draw(attributes, text = "") {
    const element = this.group.children[this.#used++] ?? addShape(this.group, this.tag);
    setText(element, text);
    return setAll(element, attributes);
  }

  /** Removes what has not been drawn since the last call. */
  finish() {
    while (this.group.children.length > this.#used) this.group.lastElementChild?.remove();
    this.#used = 0;
  }
}
