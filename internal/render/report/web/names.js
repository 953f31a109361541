// Fits texts and names into little room.

/** It measures in the reader's own font, since some are a fifth wider than others. */
const ruler = document.createElement("canvas").getContext("2d");
const RULER_PX = 100;
if (ruler) ruler.font = `600 ${RULER_PX}px ${getComputedStyle(document.body).fontFamily}`;

/** How wide a text is at most, in ems. @param {string} text */
function emsOf(text) {
  return ruler ? ruler.measureText(text).width / RULER_PX : text.length;
}

/** The first of some wordings that fits. @param {string[]} texts @param {number} ems */
export function fitting(texts, ems) {
  return texts.find((text) => emsOf(text) <= ems) ?? texts[texts.length - 1];
}

/** No label has room for more letters. */
const MOST_LETTERS = 60;

/** Whether a cut name could be read as a whole one. @param {string[]} parts with "…" between them @param {string} name */
function couldBe([head, middle, ...rest], name) {
  const tail = name.slice(head.length);
  return name.startsWith(head) && (rest.length > 0 ? tail.includes(middle) : tail.endsWith(middle));
}

/**
 * Cuts a name to fit, so that it cannot be read as another: it keeps the start, or else
 * a bit of that and the part that differs. Failing that, it gives the name's number.
 * @param {string} name @param {string[]} names all of its kind @param {number} ems @param {string} suffix is never cut
 */
export function shortName(name, names, ems, suffix = "") {
  if (emsOf(name + suffix) <= ems) return name + suffix;
  const [letters, others] = [[...name], names.filter((other) => other !== name)];
  /** @param {number} from @param {number} [to] */
  const part = (from, to) => letters.slice(from, to).join("");
  // A part from the middle reads best from the start of a word.
  const places = [...letters.keys()].reverse();
  const starts = [...places.filter((at) => /^(\P{L}\p{L}|\p{Ll}\p{Lu})/u.test(part(at - 1, at + 1))), ...places];
  for (let kept = Math.min(MOST_LETTERS, letters.length - 1); kept > 0; kept--) {
    const head = Math.floor(kept / 3);
    const rest = kept - head;
    if (emsOf(`${part(0, kept)}……${suffix}`) > ems) continue;
    const middles = starts
      .filter((at) => at > head && at + rest < letters.length)
      .map((at) => [part(0, head), part(at, at + rest), ""]);
    const cuts = [[part(0, kept), ""], [part(0, head), part(-rest)], ...middles];
    const cut = cuts.find(
      (parts) => !others.some((other) => couldBe(parts, other)) && emsOf(parts.join("…") + suffix) <= ems,
    );
    if (cut) return cut.join("…") + suffix;
  }
  return `#${names.indexOf(name) + 1}${suffix}`;
}
