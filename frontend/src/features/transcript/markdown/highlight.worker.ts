import { createCssVariablesTheme, createHighlighterCore } from "shiki/core";
import { createJavaScriptRegexEngine } from "shiki/engine/javascript";
import { LANGUAGES } from "./languages";
import { type Job, type Result, STRETCH_LINES, type Token } from "./tokens";

const theme = createCssVariablesTheme({ name: "asides", variablePrefix: "--code-" });
// The WebAssembly engine would need a looser content security policy.
const highlighter = createHighlighterCore({
  themes: [theme],
  engine: createJavaScriptRegexEngine({ forgiving: true }),
});

async function stretchesOf({ text, language }: Job) {
  const [lang, , load] =
    LANGUAGES.find(([name, aliases]) => name === language || aliases.split(" ").includes(language)) ?? [];
  if (!lang || !load) return [];
  const shiki = await highlighter;
  await shiki.loadLanguage(load);
  // A grammar's first lines are slow while its patterns compile, and must not be given up on for that.
  const lines = shiki.codeToTokensBase(text, {
    lang,
    theme: "asides",
    tokenizeMaxLineLength: 1000,
    tokenizeTimeLimit: 5000,
  });
  const stretches: string[] = [];
  for (let start = 0; start < lines.length; start += STRETCH_LINES) {
    const tokens = lines
      .slice(start, start + STRETCH_LINES)
      .flatMap((line): Token[] => [
        ...line.map(({ content, color }): Token => (color === "var(--code-foreground)" ? [content] : [content, color])),
        ["\n"],
      ]);
    stretches.push(JSON.stringify(tokens));
  }
  return stretches;
}

self.onmessage = async ({ data: job }: MessageEvent<Job>) => {
  // A listing that cannot be coloured is still shown, plain.
  const result: Result = { id: job.id, stretches: await stretchesOf(job).catch(() => []) };
  self.postMessage(result);
};
