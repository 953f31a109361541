// Saving files, and copying to the clipboard.

import { find } from "./dom.js";

/** A saved PNG has so many pixels for each one of the plot's own size. */
const PNG_SCALE = 2;

/** Hands a file to the browser, as a download. @param {string} name @param {Blob} content */
export function saveFile(name, content) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} svg @returns {Promise<Blob | null>} */
async function pngOf(svg) {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const [width, height] = [image.naturalWidth * PNG_SCALE, image.naturalHeight * PNG_SCALE];
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, width, height);
  return new Promise((done) => canvas.toBlob(done));
}

/** @param {HTMLElement} figure @param {string} kind svg, png or csv */
export async function savePlot(figure, kind) {
  const svg = new XMLSerializer().serializeToString(find(figure, "svg", SVGSVGElement));
  const text = kind === "csv" ? JSON.parse(find(figure, "script", HTMLScriptElement).text) : svg;
  const type = kind === "csv" ? "text/csv" : "image/svg+xml";
  const content = kind === "png" ? await pngOf(svg) : new Blob([text], { type });
  if (content) saveFile(`${figure.dataset.name}.${kind}`, content);
}

/** Copies a text, and has the button say so for a moment. @param {HTMLElement} button @param {string} text */
export async function copyText(button, text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    prompt("The browser keeps its clipboard from this page. Copy the text from here:", text); // as on plain http
    return;
  }
  button.dataset.label ??= button.textContent ?? "";
  button.textContent = "Copied";
  setTimeout(() => {
    button.textContent = button.dataset.label ?? "";
  }, 1500);
}
