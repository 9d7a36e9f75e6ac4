const fold = (text: string) =>
  text
    .normalize("NFKD")
    .replace(/\p{Diacritic}/gu, "")
    .toLowerCase();

/** Prepares a search that keeps the items in which every word occurs, whatever its case and accents. */
export function matcher<T>(items: T[], textOf: (item: T) => string) {
  const texts = items.map((item) => fold(textOf(item)));
  return (query: string) => {
    const words = fold(query).split(/\s+/);
    return items.filter((_, index) => words.every((word) => texts[index]?.includes(word)));
  };
}
