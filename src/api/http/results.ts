import type { Diagnosis } from "../../doctor/doctor.js";
import type { HarnessState, Preview } from "../../harnesses/setup/preview.js";
import type { pageAfter } from "../../operations/accounts/serve-log.js";
import type { RecordingFile } from "../../swarm/recordings.js";
import type { Visit } from "../hub/account-logs.js";

/** What the routes that are no operation answer. The build makes their schemas from these, as from the operations' types. */
export interface Results {
  anyObject: Record<string, unknown>;
  authentication: { director_key_configured: boolean };
  harnesses: { harnesses: HarnessState[] };
  preview: Preview;
  diagnosis: Diagnosis;
  engines: { engines: { name: string; present: boolean }[]; folders: string[] };
  recordings: { recordings: RecordingFile[] };
  entitlement: Visit["entitlement"];
  page: Awaited<ReturnType<typeof pageAfter.run>>;
  appended: { stored: boolean };
}
