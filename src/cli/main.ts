import { buildProgram } from "./program.js";
import { run } from "./run.js";

void run(buildProgram());
