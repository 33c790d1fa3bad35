// The page's scripts must run on Safari 14, whose JavaScript is that of 2021.

import compat from "eslint-plugin-compat";
import es from "eslint-plugin-es-x";
import globals from "globals";

// Without types, an array's `.map()` would be taken for an iterator's, which came later.
const ofIterators = Object.keys(es.rules).filter((name) => name.startsWith("no-iterator-prototype"));

export default [
  es.configs["flat/restrict-to-es2021"],
  compat.configs["flat/recommended"],
  {
    languageOptions: { ecmaVersion: 2021, globals: globals.browser },
    settings: {
      browsers: ["safari 14", "ios_saf 14"],
      lintAllEsApis: true,
      // Takes any `.at()` for an array's, as the scripts have no types.
      "es-x": { aggressive: true },
    },
    rules: {
      ...Object.fromEntries(ofIterators.map((name) => [`es-x/${name}`, "off"])),
      "no-undef": "error",
      "no-unused-vars": "error",
    },
  },
  // This one tells older browsers that they are too old, so they must be able to run it.
  { files: ["js/too-old.js"], languageOptions: { ecmaVersion: 5, sourceType: "script" } },
];
