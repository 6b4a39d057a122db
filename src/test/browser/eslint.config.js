import js from "@eslint/js";
import globals from "globals";

const MARKUP_SINKS = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { curly: "error", eqeqeq: "error", "prefer-const": "error" },
  },
  { files: ["*.js"], languageOptions: { globals: globals.node } },
  {
    files: ["assets/**"],
    rules: {
      "no-restricted-properties": [
        "error",
        ...MARKUP_SINKS.map((property) => ({ property, message: "Names from logs stay text." })),
      ],
    },
  },
];
