// The benchmark evaluates this in the window, so that the inspector's delay is no part of any figure.
window.bench = {
  /** Resolves just after the next frame has been painted. */
  painted: () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))),

  /** The time from an action until the first painted frame in which a test holds. */
  async time(act, done) {
    const start = performance.now();
    act();
    do await this.painted();
    while (!done());
    return performance.now() - start;
  },

  inSight(text) {
    const log = document.querySelector("[role=log]");
    const found = [...(log?.querySelectorAll("p") ?? [])].find((each) => each.textContent === text);
    if (!found || getComputedStyle(found).visibility !== "visible") return false;
    return found.getBoundingClientRect().bottom <= log.getBoundingClientRect().bottom;
  },

  search(query) {
    const field = document.querySelector("[role=combobox]");
    const type = () => {
      field.select();
      document.execCommand("insertText", false, query);
    };
    return this.time(type, () => document.querySelector("[role=listbox]").ariaBusy === "false");
  },

  /** Records the gaps between frames, until frameGaps takes them. */
  watchFrames() {
    const gaps = [];
    let last = performance.now();
    const frame = () => {
      gaps.push(performance.now() - last);
      last = performance.now();
      if (this.gaps === gaps) requestAnimationFrame(frame);
    };
    this.gaps = gaps;
    requestAnimationFrame(frame);
  },

  async frameGaps() {
    await this.painted();
    const { gaps } = this;
    this.gaps = undefined;
    return gaps;
  },

  /** Records when each numbered mark, such as §12;, is first painted. The app changes its rows within a frame. */
  watchMarks() {
    this.marks = [];
    const log = document.querySelector("[role=log]");
    this.observer = new MutationObserver(() => {
      const newest = Number([...log.textContent.matchAll(/§(\d+);/g)].at(-1)?.[1] ?? -1);
      setTimeout(() => {
        while (this.marks.length <= newest) this.marks.push(Date.now());
      });
    });
    this.observer.observe(log, { subtree: true, childList: true, characterData: true });
  },
};
