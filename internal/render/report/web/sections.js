// Brings the report's sections to life, in the report and in the workbench.

import { wireDeck } from "./deck.js";
import { find, setText } from "./dom.js";
import { Player } from "./player.js";
import { copyText, savePlot } from "./save.js";
import { wireTables } from "./tables.js";
import { markTerms } from "./terms.js";

/**
 * @typedef {object} Host What the page around the sections does for them.
 * @property {AbortSignal} signal aborts when the sections are taken away
 * @property {(place: Place) => void | Promise<void>} moved puts a place of the replay in the address
 * @property {(checkpoint: string) => void} watch shows a checkpoint's replay
 */

/** @param {HTMLElement} button @param {Host} host @param {Player | undefined} player */
async function press(button, host, player) {
  const { save, watch, copy, copyLink } = button.dataset;
  const figure = button.closest("figure");
  if (save && figure) savePlot(figure, save);
  if (watch) host.watch(watch);
  if (copy !== undefined) copyText(button, button.parentElement?.querySelector("pre")?.textContent ?? "");
  if (copyLink !== undefined) {
    if (player) await host.moved(player.place());
    copyText(button, location.href);
  }
}

/** Has the other sections say which checkpoint the replay shows. @param {HTMLElement} root @param {string} id */
function pointOut(root, id) {
  for (const row of root.querySelectorAll("tr.checkpoint"))
    row.classList.toggle("watched", row.matches(`[data-id="${id}"]`));
  const note = root.querySelector("#why-apart");
  const apart = root.querySelector(`#why [data-watch]:not([data-watch="${id}"])`);
  if (note)
    setText(
      note,
      apart ? `The replay above shows checkpoint ${id}, which is not the one explained for every variant.` : "",
    );
}

/** Opens the folded parts for a print, and folds them again after it. @param {HTMLElement} root @param {AbortSignal} signal */
function wirePrint(root, signal) {
  /** @type {Element[]} */
  let folded = [];
  const unfold = () => {
    folded = [...root.querySelectorAll("details:not([open])")];
    for (const details of folded) details.toggleAttribute("open", true);
  };
  const fold = () => {
    for (const details of folded) details.toggleAttribute("open", false);
  };
  addEventListener("beforeprint", unfold, { signal });
  addEventListener("afterprint", fold, { signal });
}

/** It returns the replay's player, if there is one, which is still to be opened. @param {HTMLElement} root @param {Host} host */
export function wireSections(root, host) {
  const { signal } = host;
  const player = root.querySelector("#player") ? new Player(find(root, "#player", HTMLElement), signal) : undefined;
  if (player) {
    wireDeck(player, signal);
    player.onMove = host.moved;
    player.onLoad = (id) => pointOut(root, id);
  }
  wireTables(root, signal);
  wirePrint(root, signal);
  markTerms(root.querySelectorAll(".worded"));
  root.addEventListener(
    "click",
    ({ target }) => {
      const button = target instanceof Element && target.closest("button");
      if (button) press(button, host, player);
    },
    { signal },
  );
  return player;
}
