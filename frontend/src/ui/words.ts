/** Drops the accents of Latin letters, as the search does, and keeps every position. */
const withoutAccents = (text: string) => text.replace(/[À-ɏḀ-ỿ]/g, (letter) => letter.normalize("NFD").charAt(0));

/** Where the words of a search stand in a text, as pairs of start and end. */
export function findWords(text: string, query: string): [number, number][] {
  const words = withoutAccents(query).match(/[\p{L}\p{N}\p{M}]+/gu);
  if (!words) return [];
  const pattern = new RegExp(words.sort((a, b) => b.length - a.length).join("|"), "giu");
  const plain = withoutAccents(text);
  // The search finds no word in the middle of another, unless a capital begins it there.
  const beginsWord = (at: number) => !/^[a-zA-Z][a-z]$/.test(plain.slice(Math.max(0, at - 1), at + 1));
  return Array.from(plain.matchAll(pattern), (match): [number, number] => [
    match.index,
    match.index + match[0].length,
  ]).filter(([start]) => beginsWord(start));
}
