import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/", "viewer/vendor/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  { files: ["viewer/**"], languageOptions: { globals: globals.browser } },
  {
    files: ["tests/**", "bench/**"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
