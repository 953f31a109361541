// Tables that sort, and that turn into cards where their rows do not fit.

import { addElement } from "./dom.js";
import { amountOf } from "./format.js";

/** A stacked cell with more letters than this gets a line of its own. */
const LONG_CELL = 24;

/** Stacks the table of a box if it is wider than the box. @param {Element} box */
function fitTable(box) {
  const table = box.querySelector("table");
  if (!table?.tHead || box.clientWidth === 0) return;
  table.classList.remove("stacked");
  if (box.scrollWidth <= box.clientWidth + 1) return;
  const headings = [...table.tHead.rows[0].cells].map((cell) => cell.textContent?.replaceAll("\n", " "));
  for (const row of table.tBodies[0].rows) {
    if (row.cells.length < headings.length) continue;
    for (const [i, cell] of [...row.cells].entries()) {
      cell.dataset.heading = headings[i];
      cell.classList.toggle("long", (cell.textContent ?? "").length > LONG_CELL);
    }
  }
  table.classList.add("stacked");
}

/** Sorts the rows under each section's heading, the largest first and then the other way. @param {HTMLTableCellElement} heading */
function sortBy(heading) {
  const body = heading.closest("table")?.tBodies[0];
  if (!body) return;
  const falling = heading.ariaSort !== "descending";
  for (const other of heading.parentElement?.children ?? []) other.ariaSort = null;
  heading.ariaSort = falling ? "descending" : "ascending";

  /** A checkpoint's row moves together with the details under it. @type {HTMLTableRowElement[][][]} */
  const sections = [[]];
  /** @type {HTMLTableRowElement[]} */
  const titles = [];
  for (const row of body.rows) {
    const entries = sections[sections.length - 1];
    if (row.matches(".section")) {
      titles[sections.length] = row;
      sections.push([]);
    } else if (row.matches(".details")) entries.at(-1)?.push(row);
    else entries.push([row]);
  }
  /** @param {HTMLTableRowElement[]} entry */
  const textOf = ([row]) => row.cells[heading.cellIndex].textContent ?? "";
  /** @param {string} a @param {string} b */
  const compare = (a, b) => amountOf(a) - amountOf(b) || a.localeCompare(b, "en", { numeric: true });
  // A history's only sections are its gaps, which mean nothing in another order.
  const whole = body.parentElement?.matches(".history");
  for (const [i, entries] of (whole ? [sections.flat()] : sections).entries()) {
    entries.sort((a, b) => compare(textOf(a), textOf(b)) * (falling ? -1 : 1));
    if (titles[i]) body.append(titles[i]);
    body.append(...entries.flat());
  }
  if (whole) body.append(...titles.flat());
}

/** @param {HTMLElement} root @param {AbortSignal} signal ends it */
export function wireTables(root, signal) {
  for (const heading of root.querySelectorAll(".sortable > thead th")) {
    if (!(heading instanceof HTMLTableCellElement)) continue;
    const text = heading.textContent ?? "";
    heading.replaceChildren();
    const button = addElement(heading, "button", "sort", text);
    button.setAttribute("type", "button");
    button.addEventListener("click", () => sortBy(heading));
  }
  for (const button of root.querySelectorAll("button.open")) {
    button.addEventListener("click", () => {
      const details = button.closest("tr")?.nextElementSibling;
      button.ariaExpanded = String(!details?.toggleAttribute("hidden"));
    });
  }

  // Stacking changes a box's height, so only a new width counts, and it is handled outside the observer.
  const widths = new WeakMap();
  const observer = new ResizeObserver((changes) => {
    for (const { target, contentRect } of changes) {
      if (widths.get(target) !== contentRect.width) requestAnimationFrame(() => fitTable(target));
      widths.set(target, contentRect.width);
    }
  });
  for (const box of root.querySelectorAll(".table > .scroll")) observer.observe(box);
  signal.addEventListener("abort", () => observer.disconnect());
}
