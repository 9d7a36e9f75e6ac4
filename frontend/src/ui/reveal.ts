/** A ref that scrolls its element into sight when it appears. */
export const reveal = (element: HTMLElement | null) => void element?.scrollIntoView({ block: "nearest" });
