// A student's work on the labs. It stays in this browser, and is in no link.

import { say } from "./ui.js";

const PREFIX = "ckptsim.lab.";
const SEED = "ckptsim.seed";

/** What the browser would not store lasts at least until the next reload. @type {Map<string, string>} */
const unstored = new Map();

/** @param {string} key */
function read(key) {
  try {
    return unstored.get(key) ?? localStorage.getItem(key);
  } catch {
    return null;
  }
}

/** @param {string} key @param {string} value */
function write(key, value) {
  try {
    localStorage.setItem(key, value);
    unstored.delete(key);
  } catch {
    if (unstored.size === 0)
      say("This browser stores nothing for the page, so a reload will lose your answers.", "wrong");
    unstored.set(key, value);
  }
}

function keys() {
  try {
    return [...new Set([...Object.keys(localStorage), ...unstored.keys()])].sort();
  } catch {
    return [...unstored.keys()];
  }
}

/** An instructor's lab may have the name of a built-in one. @param {LabName} lab */
const keyOf = ({ lab, labText }) => `${PREFIX}${labText ? "own" : "course"}.${lab}`;

/** @param {string} key @returns {LabWork | undefined} */
function workAt(key) {
  try {
    const work = JSON.parse(read(key) ?? "null");
    return Array.isArray(work?.sheets) ? work : undefined;
  } catch {
    return undefined;
  }
}

/** @param {LabName} name @returns {LabWork} */
export function workOn({ lab, labText }) {
  return { title: "", seed: "", sheets: [], ...workAt(keyOf({ lab, labText })), lab, labText };
}

/** @param {LabName} name @param {string} seed @returns {LabSheet} */
export function sheetOf(name, seed) {
  const blank = { seed, typed: {}, marked: {}, solve: false, right: 0, questions: 0 };
  return workOn(name).sheets.find((sheet) => sheet.seed === seed) ?? blank;
}

/** It reads the work anew each time, since another tab may have added to it. @param {LabName} name @param {Partial<LabWork>} changes */
export function changeWork(name, changes) {
  write(keyOf(name), JSON.stringify({ ...workOn(name), ...changes }));
}

/** @param {LabName} name @param {string} seed @param {Partial<LabSheet>} changes */
export function changeSheet(name, seed, changes) {
  const others = workOn(name).sheets.filter((sheet) => sheet.seed !== seed);
  changeWork(name, { seed, sheets: [...others, { ...sheetOf(name, seed), ...changes }] });
}

/** The labs that were opened from a file. */
export function ownLabs() {
  return keys()
    .filter((key) => key.startsWith(`${PREFIX}own.`))
    .flatMap((key) => workAt(key) ?? []);
}

/** The seed or student ID that a new lab starts with. */
export const ownSeed = () => read(SEED) ?? "";

/** @param {string} seed */
export const setOwnSeed = (seed) => write(SEED, seed);

export function eraseAll() {
  for (const key of keys().filter((key) => key === SEED || key.startsWith(PREFIX))) {
    if (!unstored.delete(key)) localStorage.removeItem(key);
  }
}
