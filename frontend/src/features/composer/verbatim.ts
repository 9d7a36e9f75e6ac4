/**
 * For a field whose text may be code. On macOS, WebKit makes its smart dashes and quotes, and its text
 * replacements, only where it checks spelling.
 */
export const VERBATIM = { spellCheck: false, autoCorrect: "off", autoCapitalize: "off" } as const;
