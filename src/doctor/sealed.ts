import { type Finding, fault, ok } from "../findings.js";
import type { SealedStatus } from "../operations/sealed/status.js";

export function checkSealedMail({ addresses }: SealedStatus): Finding[] {
  return addresses.map(({ address, has_keys, last_error }) => {
    if (last_error) return fault("Sealed mail", `${address}: ${last_error}`, "Run `postbook sealed check`.");
    return ok("Sealed mail", has_keys ? address : `${address} has its keys elsewhere`);
  });
}
