import js from "@eslint/js";
import globals from "globals";
import tseslint from "typescript-eslint";

const simulation = [
  "battle",
  "modes",
  "features",
  "actors",
  "machines",
  "streams",
  "field",
  "rules",
  "model",
];
const inexact = [
  "random",
  "sin",
  "cos",
  "tan",
  "asin",
  "acos",
  "atan",
  "atan2",
  "exp",
  "log",
  "log2",
  "log10",
  "pow",
  "hypot",
  "cbrt",
];
const message = "A battle must give the same hash on every engine: use ticks, the seed, + - * / and sqrt.";

export default tseslint.config(
  { ignores: ["dist", ".cache"] },
  js.configs.recommended,
  tseslint.configs.strict,
  { languageOptions: { globals: globals.node } },
  {
    files: ["**/*.ts"],
    ignores: ["test/**", "examples/**"],
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  {
    files: simulation.map((folder) => `${folder}/**`),
    rules: {
      "no-restricted-globals": [
        "error",
        ...["Date", "performance", "setTimeout", "setInterval"].map((name) => ({ name, message })),
      ],
      "no-restricted-properties": [
        "error",
        ...inexact.map((property) => ({ object: "Math", property, message })),
      ],
      "no-restricted-syntax": ["error", { selector: "[operator=/^\\*\\*=?$/]", message }],
    },
  },
);
