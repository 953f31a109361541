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

/** Two files may have one name, so an instructor's lab is also known by a hash of its text. @param {LabName} lab */
function keyOf({ lab, labText }) {
  const hash = [...labText].reduce((sum, letter) => (Math.imul(sum, 31) + letter.charCodeAt(0)) >>> 0, 0);
  return labText ? `${PREFIX}own.${lab}.${hash}` : `${PREFIX}course.${lab}`;
}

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
  changeWork(name, { sheets: [...others, { ...sheetOf(name, seed), ...changes }] });
}

/** The labs that were opened from a file. */
export function ownLabs() {
  return keys()
    .filter((key) => key.startsWith(`${PREFIX}own.`))
    .flatMap((key) => workAt(key) ?? []);
}

/** Gives an instructor's lab its card, in place of earlier versions of the file that have no answers. @param {LabName} name @param {string} title */
export function listOwnLab(name, title) {
  for (const old of ownLabs())
    if (old.lab === name.lab && old.sheets.length === 0 && old.labText !== name.labText) erase(keyOf(old));
  changeWork(name, { title });
}

/** The seed or student ID that a new lab starts with. */
export const ownSeed = () => read(SEED) ?? "";

/** @param {string} seed */
export const setOwnSeed = (seed) => write(SEED, seed);

/** @param {string} key */
function erase(key) {
  if (!unstored.delete(key)) localStorage.removeItem(key);
}

export function eraseAll() {
  for (const key of keys()) if (key === SEED || key.startsWith(PREFIX)) erase(key);
}
