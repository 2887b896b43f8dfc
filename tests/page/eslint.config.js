import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-shadow": "error" } },
  { languageOptions: { globals: globals.browser } },
  { files: ["tests/page/*.js"], languageOptions: { globals: globals.node } },
];
