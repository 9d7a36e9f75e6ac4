import { findWords } from "../../ui/words";

/** The name under which styles.css colours the words. */
const HIGHLIGHT = "found";
const MOST_MARKED = 500;

function rangesIn(element: HTMLElement, query: string) {
  const ranges: Range[] = [];
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (ranges.length < MOST_MARKED && texts.nextNode()) {
    const text = texts.currentNode;
    for (const [start, end] of findWords(text.nodeValue ?? "", query).slice(0, MOST_MARKED)) {
      const range = new Range();
      range.setStart(text, start);
      range.setEnd(text, end);
      ranges.push(range);
    }
  }
  return ranges;
}

/** Marks the words of a search in an element until `unmark`. `depth` is how far down the first one is, in pixels. */
export function markWords(element: HTMLElement, query: string) {
  // An older web view has no highlights. The view still goes to the words.
  const highlights = "highlights" in CSS ? CSS.highlights : undefined;
  const mark = () => {
    const ranges = rangesIn(element, query);
    highlights?.set(HIGHLIGHT, new Highlight(...ranges));
    return ranges;
  };
  const [first] = mark();
  // A listing gets new text nodes when it is coloured.
  const observer = new MutationObserver(mark);
  observer.observe(element, { childList: true, subtree: true });
  return {
    depth: first ? first.getBoundingClientRect().top - element.getBoundingClientRect().top : 0,
    unmark() {
      observer.disconnect();
      highlights?.delete(HIGHLIGHT);
    },
  };
}
