import { defineConfig } from "vite";

export default defineConfig({
  build: {
    // Committed, so that installing needs no Node. Names carry no hash, so a change touches few files.
    outDir: "../src/deskhand/web/static",
    emptyOutDir: true,
    chunkSizeWarningLimit: 800,
    license: { fileName: "assets/licenses.md" },
    rolldownOptions: {
      output: {
        entryFileNames: "assets/[name].js",
        chunkFileNames: "assets/[name].js",
        assetFileNames: "assets/[name][extname]",
      },
    },
  },
});
