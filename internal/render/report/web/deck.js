// Ties the controls and the keys to the player.

import { find } from "./dom.js";

/** @param {HTMLSelectElement} select @param {1 | -1} way */
function turn(select, way) {
  const index = select.selectedIndex + way;
  if (index < 0 || index >= select.length) return;
  select.selectedIndex = index;
  select.dispatchEvent(new Event("change"));
}

/** @param {HTMLElement} root */
function toggleFullScreen(root) {
  root.focus({ preventScroll: true }); // so that space plays
  return document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen();
}

/** @param {import("./player.js").Player} player */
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
  player.choice.addEventListener("change", () => player.choose(player.choice.value));
  player.speed.addEventListener("change", () => player.draw());
  scrubber.addEventListener("input", () =>
    player.seek((scrubber.valueAsNumber / Number(scrubber.max)) * (player.clock?.length ?? 0)),
  );
  find(root, ".panels", HTMLElement).addEventListener("click", ({ target }) => player.inspect(target));

  // Firefox lets no page take the arrow keys from a list, so a list gives the focus up after a pick with the mouse.
  for (const list of [player.choice, player.speed]) {
    let byPointer = false;
    list.addEventListener("pointerdown", () => {
      byPointer = true;
    });
    list.addEventListener("change", () => {
      if (byPointer) root.focus({ preventScroll: true });
      byPointer = false;
    });
  }
}

/** @param {import("./player.js").Player} player @param {AbortSignal} signal */
function wireKeys(player, signal) {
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
  /** The keys work whatever in the player has the focus. @param {KeyboardEvent} event */
  const onKey = (event) => {
    const { key, target } = event;
    const { top, bottom } = player.root.getBoundingClientRect();
    const inView = top < innerHeight / 2 && bottom > innerHeight / 3;
    const ours = target instanceof Node && (player.root.contains(target) || (target === document.body && inView));
    // AltGr, which some keyboards need for brackets, comes as Ctrl with Alt.
    if (!ours || event.metaKey || event.ctrlKey !== event.altKey) return;
    // Space presses a control, except those that step: after a click on one of them, it should play.
    if (key === " " && target instanceof Element && target.matches("summary, button:not(.transport *)")) return;
    if (key === "Enter" && target instanceof SVGElement) player.inspect(target);
    else if ((key === "ArrowUp" || key === "ArrowDown") && target instanceof SVGElement) {
      if (!player.focusAlong(target, key === "ArrowUp" ? 1 : -1)) return;
    } else if (Object.hasOwn(keys, key)) keys[key]();
    else return;
    event.preventDefault();
  };
  document.addEventListener("keydown", onKey, { signal });
}

/** @param {import("./player.js").Player} player @param {AbortSignal} signal ends it */
export function wireDeck(player, signal) {
  wireControls(player);
  wireKeys(player, signal);
}
