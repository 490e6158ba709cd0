// Builds ../page.html, which the Go binary embeds: markup, style, script and the
// licences of the bundled libraries in one file. With --check it only compares.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, type Plugin } from "esbuild";

const root = import.meta.dirname;
const read = (...path: string[]): string => readFileSync(join(root, ...path), "utf8");

// zod exports its messages in some fifty languages, and the page shows none of them.
const englishOnly: Plugin = {
  name: "english-only",
  setup(bundler) {
    bundler.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({ contents: `export { default as en } from "./en.js";` }));
  },
};

const { outputFiles, metafile } = await build({
  absWorkingDir: root,
  entryPoints: ["src/main.ts", "src/style.css"],
  outdir: "out",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  legalComments: "none",
  metafile: true,
  write: false,
  plugins: [englishOnly],
});

function output(extension: string): string {
  const file = outputFiles.find((f) => f.path.endsWith(extension));
  if (!file || /<\/script|<!--/i.test(file.text)) throw new Error(`no ${extension} output that can be inlined`);
  return file.text;
}

function licences(): string {
  const folders = Object.values(metafile.outputs)
    .flatMap((out) => Object.entries(out.inputs))
    .filter(([, input]) => input.bytesInOutput > 0)
    .flatMap(([path]) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
  const notices = [...new Set(folders)].sort().map((folder) => {
    const { name, version } = JSON.parse(read(folder, "package.json")) as { name: string; version: string };
    const file = readdirSync(join(root, folder)).find((f) => /^licen[cs]e/i.test(f));
    if (!file) throw new Error(`${name} has no licence file`);
    return `${name} ${version}\n\n${read(folder, file).replaceAll("\r", "").trim()}`;
  });
  return notices.join("\n\n========\n\n").replace(/--+>/g, "->");
}

const parts: Record<string, string> = {
  style: `<style>${output(".css")}</style>`,
  script: `<script type="module">${output(".js")}</script>`,
  licences: `<!-- Generated from web/ by "npm run build". It bundles these libraries:\n\n${licences()}\n-->`,
};
const page = read("src/index.html").replace(/<!-- (\w+) -->/g, (_, name: string) => parts[name] ?? "");

if (!process.argv.includes("--check")) {
  writeFileSync(join(root, "../page.html"), page);
} else if (read("../page.html") !== page) {
  console.error('internal/view/page.html does not match its source: run "npm run build" in internal/view/web');
  process.exit(1);
}
