import benchmarks from "../playwright.config.ts";

export default { ...benchmarks, testIgnore: [], outputDir: "../../test-results" };
