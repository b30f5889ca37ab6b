// Run once, at installation: makes one file of each library, so that a build never searches node_modules.
const esbuild = require("esbuild");

const libraries = JSON.parse(process.argv[2]);

const leaveOthersOut = {
  name: "libraries",
  setup(build) {
    build.onResolve({ filter: /^[a-z]/ }, ({ path, kind }) =>
      kind !== "entry-point" && Object.hasOwn(libraries, path) ? { path, external: true } : undefined,
    );
  },
};

for (const [name, format] of Object.entries(libraries)) {
  esbuild.build({
    entryPoints: [name],
    outfile: `libraries/${name}.js`,
    format,
    bundle: true,
    minify: true,
    legalComments: "none",
    define: { "process.env.NODE_ENV": '"production"' },
    tsconfigRaw: "{}",
    plugins: [leaveOthersOut],
  });
}
