import { query } from "../operation.js";

export const authorize = query({
  name: "authorize",
  description: "Succeeds only for the director. It comes before a change that is not in the log, such as a setting.",
  access: "director",
  fields: {},
  reach: "machine",
  isPassive: true,
  run: (): { director: true } => ({ director: true }),
});
