// Jupyter takes the arrow keys for moving between cells, unless an element asks to keep its keys.
function keepKeys({ target }) {
  const ours = `.knnlab-screen [tabindex],
    :is(.knnlab-controls, .knnlab-workbench) :is([type=range], select, button)`;
  if (!target.matches?.(ours) || target.dataset.lmSuppressShortcuts) return;
  target.dataset.lmSuppressShortcuts = "true";
  // Shift+Enter, Ctrl+S and the like should still work, so hand those to the cell.
  target.addEventListener("keydown", (event) => {
    const modified = event.ctrlKey || event.metaKey || (event.shiftKey && event.key === "Enter");
    const cell = target.closest(".jp-Cell");
    if (!cell || !modified || ["Control", "Meta"].includes(event.key)) return;
    cell.focus({ preventScroll: true });
    if (!cell.dispatchEvent(new KeyboardEvent("keydown", event))) event.preventDefault();
  });
}
document.addEventListener("focusin", keepKeys);

// In a box for typing, Shift+Enter would run the cell again and lose everything in it.
// So Enter hands in the text there, whichever other keys are down.
function handInText(event) {
  const boxes = `:is(.knnlab-controls, .knnlab-workbench, .knnlab-practice)
    :is([type=text], textarea)`;
  if (event.key !== "Enter" || event.isComposing || !event.target.matches?.(boxes)) return;
  const isModified = event.shiftKey || event.ctrlKey || event.metaKey || event.altKey;
  if (event.target.matches("textarea") && !isModified) return; // There it starts a new line.
  event.preventDefault();
  event.stopImmediatePropagation();
  event.target.dispatchEvent(new Event("change", { bubbles: true }));
}
window.addEventListener("keydown", handInText, { capture: true });
