// Text fields that both the user and the engine write to. A field's default value is the last one
// that they agreed on, so any other value is the user's, and a reply leaves it alone.

/** @param {HTMLInputElement} field */
export function isEdited(field) {
  return field.value !== field.defaultValue;
}

/** Shows the engine's text, unless the user has put in another. @param {HTMLInputElement} field @param {string} text */
export function offer(field, text) {
  const shown = isEdited(field) ? field.value : text;
  const [start, end] = [field.selectionStart, field.selectionEnd];
  const allSelected = start === 0 && end === field.value.length && end > 0;
  if (field.value !== shown) field.value = shown;
  field.defaultValue = text;
  // The user is about to type over it.
  if (allSelected && field === document.activeElement) field.select();
}

/** Hands a field back to the engine, unless the user has typed more. @param {HTMLInputElement} field @param {string} sent */
export function accept(field, sent) {
  if (field.value === sent) field.defaultValue = sent;
}

/** @param {HTMLInputElement} field */
export function revert(field) {
  field.value = field.defaultValue;
}

/** @param {ParentNode} root */
export function textFields(root) {
  return [...root.querySelectorAll("input")].filter(({ type }) => type === "text");
}
