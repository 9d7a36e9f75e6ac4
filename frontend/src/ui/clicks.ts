const CONTROLS = "button, a, summary, input, label, [role=option], [role=menuitem], [role=tab]";

const controlAt = ({ target }: MouseEvent) => (target instanceof Element ? target.closest(CONTROLS) : null);

/**
 * A click often changes what is under the pointer. The second click of a double-click was aimed at the first one's
 * control, so it is dropped if it lands on any other.
 */
export function dropStrayClicks() {
  let first: { control: Element; label: string | null } | undefined;
  window.addEventListener(
    "click",
    (event) => {
      const control = controlAt(event);
      // A click from the keyboard has no count, and a label repeats its click on the field that it names.
      if (event.detail === 0 || control?.matches("input, label")) return;
      if (event.detail === 1) {
        first = control ? { control, label: control.textContent } : undefined;
      } else if (first && control && (control !== first.control || control.textContent !== first.label)) {
        event.preventDefault();
        event.stopPropagation();
      }
    },
    { capture: true },
  );
}
