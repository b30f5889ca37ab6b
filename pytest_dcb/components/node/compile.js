// Runs esbuild and Tailwind for compiler.py, with one line of JSON for each message on stdin and stdout.
// It opens no file of a design and runs none of its code: Python resolves every import, and sends the text.
const readline = require("node:readline");
const esbuild = require("esbuild");
const postcss = require("postcss");
const tailwind = require("tailwindcss");

const lines = readline.createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const send = (message) => process.stdout.write(`${JSON.stringify(message)}\n`);

async function receive() {
  const { value, done } = await lines.next();
  return done ? process.exit() : JSON.parse(value);
}

// These name a file to read or to run, or belong to Tailwind 4. Ignoring one would give the design another look.
const UNSUPPORTED = /^(config|plugin|source|reference|theme|utility|variant|custom-variant)$/i;

const SYNTAX = {
  format: "esm",
  jsx: "automatic",
  define: { "process.env.NODE_ENV": '"production"', "process.env": "{}", "import.meta.env": "{}" },
  tsconfigRaw: "{}",
  legalComments: "none",
  logLevel: "silent",
};

const isOwnScript = ({ own, loader }) => own && !loader.endsWith("css");

// For import(`../${name}`) a build would search the disk, without asking any plugin. A transform only parses.
async function errorsIn({ path, contents, loader }) {
  const logOverride = { "unsupported-dynamic-import": "warning", "unsupported-require-call": "warning" };
  try {
    const { warnings } = await esbuild.transform(contents, { ...SYNTAX, loader, logOverride, sourcefile: path });
    return warnings
      .filter(({ text }) => text.includes("not a string literal"))
      .map(({ location }) => ({ location, text: "the name of an import is computed" }));
  } catch (error) {
    if (error.errors) return error.errors;
    throw error;
  }
}

async function bundle({ entry, inject }) {
  const modules = new Map();
  const askPython = {
    name: "design",
    setup(build) {
      build.onResolve({ filter: /^/ }, async ({ path, importer, kind }) => {
        send({ type: "Import", path, importer, kind });
        const module = await receive();
        if (module.external) return { path: module.path, external: true };
        if (!modules.has(module.path)) modules.set(module.path, module);
        return { path: module.path, namespace: "design" };
      });
      build.onLoad({ filter: /^/ }, async ({ path, namespace }) => {
        if (namespace !== "design") return { errors: [{ text: "a file outside the design was named" }] };
        const module = modules.get(path);
        const errors = isOwnScript(module) ? await errorsIn(module) : [];
        return errors.length ? { errors } : { contents: module.contents, loader: module.loader };
      });
    },
  };
  const { outputFiles } = await esbuild.build({
    entryPoints: [{ in: entry, out: "page" }],
    inject: [inject],
    outdir: "out",
    write: false,
    bundle: true,
    ...SYNTAX,
    plugins: [askPython],
  });
  const output = (suffix) => outputFiles.find((file) => file.path.endsWith(suffix)).text;
  const own = [...modules.values()].filter(isOwnScript);
  return { script: output(".js"), css: output(".css"), content: own.map(({ contents }) => contents).join("\n") };
}

let builds = 0;

async function compile(request) {
  const { script, css, content } = await bundle(request);
  const options = { from: undefined, map: false };
  const root = postcss.parse(css, options);
  const unsupported = [];
  root.walkAtRules(UNSUPPORTED, (rule) => void unsupported.push(`@${rule.name}`));
  if (unsupported.length) return { type: "Output", unsupported };
  const seen = new Set();
  root.walkAtRules("tailwind", (rule) => void (seen.has(rule.params) ? rule.remove() : seen.add(rule.params)));
  const config = {
    ...request.tailwind,
    // PostCSS would open the file that such a comment names, even inside a class's arbitrary value.
    content: [{ raw: content.replaceAll("sourceMappingURL", "") }],
    // For a configuration that it has seen, Tailwind would also emit the classes of earlier designs.
    build: ++builds,
  };
  root.walkAtRules("apply", (rule) => void (rule.params = rule.params.replaceAll("sourceMappingURL", "")));
  return { type: "Output", script, css: (await postcss([tailwind(config)]).process(root, options)).css };
}

function described({ text, location }) {
  const place = location && !location.file.includes("dcb:") ? `${location.file}:${location.line}:${location.column + 1}: ` : "";
  return (place + text).replaceAll("design:", "");
}

async function serve() {
  for (;;) {
    try {
      send(await compile(await receive()));
    } catch (error) {
      if (error.errors) send({ type: "Output", errors: error.errors.map(described) });
      else if (error.name === "CssSyntaxError") send({ type: "Output", errors: [error.reason] });
      else throw error;
    }
  }
}

serve();
