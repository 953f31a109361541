// The report as a page of its own. Its address names a checkpoint and a step, as in #checkpoint=5&step=3.

import { find } from "./dom.js";
import { wireSections } from "./sections.js";

/** @returns {Place} */
function askedPlace() {
  const asked = new URLSearchParams(location.hash.slice(1));
  return { checkpoint: asked.get("checkpoint") ?? "", step: Number(asked.get("step")) };
}

/** The address that the page last read or wrote. */
let known = location.hash;

/** Back goes to the checkpoint before, and not through every step. @param {Place} place */
function remember({ checkpoint, step }) {
  if (location.hash !== known) return; // the user has gone elsewhere, and the page is about to hear of it
  const address = `#checkpoint=${checkpoint}&step=${step}`;
  if (checkpoint === askedPlace().checkpoint) history.replaceState(null, "", address);
  else history.pushState(null, "", address);
  known = location.hash;
}

/** @param {string} checkpoint */
async function watchCheckpoint(checkpoint) {
  await thePlayer?.choose(checkpoint);
  thePlayer?.root.scrollIntoView();
  thePlayer?.root.focus({ preventScroll: true });
}

/** An address that names a section, as #plots does, leaves the replay where it is. */
function followAddress() {
  const place = askedPlace();
  known = location.hash;
  if (!thePlayer) return;
  if (place.checkpoint || place.step) thePlayer.root.scrollIntoView();
  if (place.checkpoint || place.step || location.hash === "" || !thePlayer.clock) thePlayer.open(place);
}

const thePlayer = wireSections(find(document, "main", HTMLElement), {
  signal: new AbortController().signal,
  moved: remember,
  watch: watchCheckpoint,
});
followAddress();
addEventListener("hashchange", followAddress);
