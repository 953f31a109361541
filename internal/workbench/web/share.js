// Links that go out, and those that come from another workbench.

import { copyText } from "./save.js";
import { element, onSubmit, say } from "./ui.js";

const ON_THIS_MACHINE = /^(localhost|127\.[\d.]+|\[::1\])$/;

/** @param {State} state */
function contentsOf({ page, lab, seed, before }) {
  if (page === "job") return `the whole scenario${before ? ", as it is now and before the last change" : ""}`;
  if (page === "history") return "the histories of these jobs, with their names";
  if (page === "labs" && lab) return `this lab${seed ? ` and the seed ${seed}` : ""}, but none of your answers`;
  return "only this page";
}

/** @param {import("./workbench.js").App} app */
export function wireLinks(app) {
  element("#share").addEventListener("click", async () => {
    await app.job.latestDraft();
    await app.addressWritten;
    await copyText(element("#share"), location.href);
    const how = ON_THIS_MACHINE.test(location.hostname)
      ? " On another machine, run `ckptsim serve` or open any workbench, press “Open link…” and paste it."
      : "";
    say(`The link holds ${contentsOf(app.state)}.${how}`, "passing");
  });
  element("#pick-link").addEventListener("click", () => {
    say(
      "Paste a link from any workbench. All is read from the link itself, and nothing is fetched.",
      "",
      "#which-link",
    );
    element("#which-link input").focus();
  });
  onSubmit(element("#which-link"), ({ link }) => {
    const start = link.indexOf("#");
    if (start < 0)
      return say("That link has no # in it, so it holds nothing. Ask for the whole link.", "wrong", "#which-link");
    say("");
    location.hash = link.slice(start).replaceAll(/\s/g, ""); // a mail program may have broken it into lines
  });
}
