// Imports point only downward. docs/architecture.md says what each folder is for.
const base = ["rules", "model"];
const core = ["actors", "machines", "streams", "field", ...base];
const publicApi = ["index\\.ts", "machines/index\\.ts", "model"];

const mayImport = {
  hosts: [...publicApi, "machines/(room|link)\\.ts", "streams/guarded\\.ts", "testkit", "formats"],
  web: [...publicApi, "formats", "hosts/client"],
  testkit: [...publicApi, "formats"],
  battle: ["modes", "features", "formats", ...core],
  modes: core,
  features: core,
  formats: ["model"],
  actors: core,
  machines: base,
  streams: base,
  field: base,
  rules: ["model"],
  model: [],
};

const forbid = (name, from, to) => ({ name, severity: "error", from: { path: from }, to });

module.exports = {
  forbidden: [
    ...Object.entries(mayImport).map(([folder, allowed]) =>
      forbid(`layer-of-${folder}`, `^${folder}/`, {
        dependencyTypes: ["local"],
        pathNot: `^(${[folder, ...allowed].join("|")})(/|$)`,
      }),
    ),
    forbid("no-cycles", "", { circular: true }),
    // So that any one can be removed: only its own files, and the list in index.ts, import a feature or a mode.
    forbid("features-and-modes-stand-alone", "^((?:features|modes)/[^/]+)/", {
      path: "^(features|modes)/",
      pathNot: "^$1/",
    }),
    forbid("features-and-modes-only-by-their-list", "^(?!features/|modes/)", {
      path: "^(features|modes)/[^/]+/",
    }),
    forbid("node-only-in-hosts", `^(${Object.keys(mayImport).slice(1).join("|")})/`, {
      dependencyTypes: ["core"],
    }),
    forbid("no-xstate-in-streams-or-field", "^(streams|field|rules)/", { path: "node_modules/xstate/" }),
    forbid("no-rxjs-in-machines-or-field", "^(machines|field|rules)/", { path: "node_modules/rxjs/" }),
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    exclude: "^(dist|test|examples|bench|scripts|\\.cache)/",
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "default"] },
  },
};
