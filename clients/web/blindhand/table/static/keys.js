// The keyboard. Every control is a real button, so Tab, Enter and Space need no help.

const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

/** Arrows go round the `.choice` buttons, and a letter presses the button that claims it. */
export function listenToKeys(/** @type {HTMLElement} */ root, signal, onEscape) {
  const onKey = (event) => {
    const isTyping = event.target.closest("dialog, select, input:not([type=checkbox])");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Escape") onEscape();
    else if (event.key in STEPS) step(root, event);
    else if (/^[a-z]$/i.test(event.key) && !event.repeat) press(root, event.key.toUpperCase());
  };
  addEventListener("keydown", onKey, { signal });
}

function step(root, event) {
  const choices = [...root.querySelectorAll(".choice")];
  const scrollsItself = event.target.matches("[tabindex='0']");
  if (choices.length === 0 || scrollsItself) return;
  event.preventDefault();
  const at = choices.indexOf(event.target);
  choices.at(at < 0 ? 0 : (at + STEPS[event.key]) % choices.length).focus();
}

function press(root, letter) {
  root.querySelector(`[aria-keyshortcuts="${letter}"]`)?.click();
}
