const SETTLING_MILLIS = 100;
const HANDLED_BY_INPUT_METHOD = 229;

let composedAt = Number.NEGATIVE_INFINITY;

/**
 * Whether a key was meant for an input method. WebKit sends the key that ends a composition just after
 * the end, as code 229; some input methods give that code to real keys too, so the time decides.
 */
const isComposing = (event: KeyboardEvent) =>
  event.isComposing || (event.keyCode === HANDLED_BY_INPUT_METHOD && event.timeStamp - composedAt < SETTLING_MILLIS);

/** Makes text fields behave alike in every web view. */
export function mendTextFields() {
  window.addEventListener(
    "compositionend",
    (event) => {
      composedAt = event.timeStamp;
    },
    true,
  );
  window.addEventListener(
    "keydown",
    (event) => {
      // No handler sees such a key, so it sends nothing and closes nothing.
      if (isComposing(event)) {
        if (!event.isComposing && event.key === "Enter") event.preventDefault();
        return event.stopPropagation();
      }
      // WebKitGTK keeps an undo history but binds no key to it.
      const key = event.ctrlKey && !event.altKey ? event.key.toLowerCase() : "";
      if (key !== "z" && key !== "y") return;
      event.preventDefault();
      document.execCommand(key === "y" || event.shiftKey ? "redo" : "undo");
    },
    true,
  );
}
