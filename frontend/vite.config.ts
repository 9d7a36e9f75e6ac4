import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";

/**
 * Safari before 16.4 can't load a script that has a regular expression with a lookbehind. Only the worker that
 * colours code may have one: it is bundled apart, and without it a listing is shown uncoloured.
 */
const noLookbehinds: Plugin = {
  name: "no-lookbehinds",
  renderChunk(code, { fileName }) {
    if (/\(\?<[=!]/.test(code)) this.error(`${fileName} has a lookbehind, which older versions of Safari can't read.`);
  },
};

export default defineConfig({
  plugins: [react(), tailwindcss(), noLookbehinds],
  worker: { format: "es" },
  // The content security policy takes no fonts from data: addresses.
  build: { assetsInlineLimit: 0, reportCompressedSize: false, chunkSizeWarningLimit: 1000 },
});
