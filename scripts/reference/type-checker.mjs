import { resolve } from "node:path";
import { API } from "typescript/sync";

/** Runs `work` with the compiler's view of the sources, and a way to list what a file exports. */
export function withChecker(work) {
  const api = new API({ cwd: process.cwd() });
  try {
    const [{ checker }] = api.createSnapshot({ openProjects: [resolve("tsconfig.json")] }).getProjects();
    return work(checker, (file) => checker.getExportsOfModule(checker.getSymbolOfSourceFile(resolve(file))));
  } finally {
    api.close();
  }
}
