// Ties the controls, the keys and the tables to the player.

import { find } from "./dom.js";
import { Player } from "./player.js";

/** @param {HTMLSelectElement} select @param {1 | -1} way */
function turn(select, way) {
  const index = select.selectedIndex + way;
  if (index < 0 || index >= select.length) return;
  select.selectedIndex = index;
  select.dispatchEvent(new Event("change"));
}

/** @param {HTMLElement} root */
function toggleFullScreen(root) {
  return document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen();
}

/** @param {Player} player */
function wireControls(player) {
  const { root, scrubber } = player;
  /** @param {string} id @param {() => unknown} act */
  const onClick = (id, act) => find(root, id, HTMLButtonElement).addEventListener("click", act);
  onClick("#play", () => player.toggle());
  onClick("#back", () => player.step(-1));
  onClick("#next", () => player.step(1));
  onClick("#close", () => player.inspect(null));
  onClick("#present", () => toggleFullScreen(root));
  find(root, "#present", HTMLElement).hidden = !document.fullscreenEnabled;
  player.choice.addEventListener("change", () => player.load());
  player.speed.addEventListener("change", () => player.draw());
  scrubber.addEventListener("input", () =>
    player.seek((scrubber.valueAsNumber / Number(scrubber.max)) * (player.clock?.length ?? 0)),
  );
  find(root, ".panels", HTMLElement).addEventListener("click", ({ target }) => player.inspect(target));
}

/** @param {Player} player */
function wireKeys(player) {
  /** @type {Record<string, () => unknown>} */
  const keys = {
    " ": () => player.toggle(),
    ArrowRight: () => player.step(1),
    ArrowLeft: () => player.step(-1),
    Home: () => player.seek(0),
    End: () => player.seek(Infinity),
    "+": () => turn(player.speed, 1),
    "=": () => turn(player.speed, 1),
    "-": () => turn(player.speed, -1),
    "]": () => turn(player.choice, 1),
    "[": () => turn(player.choice, -1),
    f: () => document.fullscreenEnabled && toggleFullScreen(player.root),
    Escape: () => player.inspect(null),
  };
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const { top, bottom } = player.root.getBoundingClientRect();
    const inView = top < innerHeight / 2 && bottom > innerHeight / 3;
    const ours = target instanceof Node && (player.root.contains(target) || (target === document.body && inView));
    // AltGr, which some keyboards need for brackets, comes as Ctrl with Alt.
    if (!ours || event.metaKey || event.ctrlKey !== event.altKey) return;
    const native = target instanceof HTMLSelectElement ? key.length > 1 || key === " " : false;
    if (native || (key === " " && target instanceof HTMLButtonElement)) return;
    if (key === "Enter" && target instanceof SVGElement) player.inspect(target);
    else if (Object.hasOwn(keys, key)) keys[key]();
    else return;
    event.preventDefault();
  });
}

/** Opens the checkpoint and step that the address names, as in #checkpoint=5&step=3. @param {Player} player */
function follow(player) {
  const asked = new URLSearchParams(location.hash.slice(1));
  const option = [...player.choice.options].find(({ value }) => value === asked.get("checkpoint"));
  if (option) option.selected = true;
  if (option || asked.has("step") || !player.clock) player.load(Number(asked.get("step")));
}

/** @param {Player | undefined} player */
function wireTables(player) {
  for (const button of document.querySelectorAll("button.open")) {
    button.addEventListener("click", () => {
      const details = button.closest("tr")?.nextElementSibling;
      button.ariaExpanded = String(!details?.toggleAttribute("hidden"));
    });
  }
  for (const button of document.querySelectorAll("button[data-watch]")) {
    button.addEventListener("click", () => {
      if (!player) return;
      player.choice.value = button.getAttribute("data-watch") ?? "";
      player.load();
      player.root.scrollIntoView();
      find(player.root, "#play", HTMLElement).focus({ preventScroll: true });
    });
  }
}

const replay = document.getElementById("player");
const thePlayer = replay ? new Player(replay) : undefined;
if (thePlayer) {
  wireControls(thePlayer);
  wireKeys(thePlayer);
  follow(thePlayer);
  addEventListener("hashchange", () => follow(thePlayer));
}
wireTables(thePlayer);
