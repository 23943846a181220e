import { resolve } from "node:path";
import { API } from "typescript/sync";

/** Runs `work` with the compiler's view of the sources, and a way to list what a file exports. */
export function withChecker(work, tree = process.cwd()) {
  const api = new API({ cwd: tree });
  try {
    const [{ checker }] = api.createSnapshot({ openProjects: [resolve(tree, "tsconfig.json")] }).getProjects();
    return work(checker, (file) => checker.getExportsOfModule(checker.getSymbolOfSourceFile(resolve(tree, file))));
  } finally {
    api.close();
  }
}
