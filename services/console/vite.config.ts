import { defineConfig } from 'vite';
import { compression } from 'vite-plugin-compression2';

export default defineConfig({
  logLevel: 'warn',
  // The server points the page's <base> at the console's root, wherever a proxy has put that.
  base: './',
  plugins: [compression({ algorithms: ['gzip'], include: /\.(js|css)$/ })],
  build: {
    outDir: '../../dist/console',
    emptyOutDir: true,
    // The Content-Security-Policy allows no data: URL.
    assetsInlineLimit: 0,
    // Libraries mark their modules "use client", which means nothing without a rendering server.
    rolldownOptions: {
      onLog: (level, log, report) => log.code === 'MODULE_LEVEL_DIRECTIVE' || report(level, log),
    },
  },
  // For "npx vite services/console", beside a running Sexton.
  server: { proxy: { '/api': { target: 'http://127.0.0.1:7171' } } },
});
