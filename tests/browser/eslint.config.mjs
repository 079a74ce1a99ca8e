// .ci/report runs this from the root of the repository, so that it also covers the page's script.

import js from "@eslint/js";

export default [
  js.configs.recommended,
  { languageOptions: { globals: { addEventListener: "readonly", document: "readonly" } } },
];
