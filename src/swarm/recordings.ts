import { closeSync, existsSync, mkdirSync, openSync, readdirSync, statSync, writeSync } from "node:fs";
import { join } from "node:path";
import { decodeTime } from "ulid";
import { LIMITS } from "../limits.js";
import { isoTime, monotonicNow } from "../machine/clock.js";

const FILE_NAME = /^([0-9A-Z]{26})-(.+)\.cast$/;

export interface RecordingFile {
  /** That of its launch. */
  id: string;
  agent: string;
  started_at: string;
  bytes: number;
  path: string;
}

/** Newest first. */
export function listRecordings(home: string): RecordingFile[] {
  const folder = join(home, "recordings");
  return (existsSync(folder) ? readdirSync(folder).sort().reverse() : []).flatMap((name) => {
    const [, id, agent = ""] = FILE_NAME.exec(name) ?? [];
    const path = join(folder, name);
    return id ? { id, agent, started_at: isoTime(decodeTime(id)), bytes: statSync(path).size, path } : [];
  });
}

/** A terminal's output as asciicast v2. What is typed is left out, since it may be a password. */
export class Recording {
  private descriptor: number | undefined;
  private bytes = 0;
  private readonly start = monotonicNow();

  constructor(home: string, id: string, agent: string, size: { cols: number; rows: number }) {
    mkdirSync(join(home, "recordings"), { recursive: true, mode: 0o700 });
    this.descriptor = openSync(join(home, "recordings", `${id}-${agent}.cast`), "w", 0o600);
    this.write({
      version: 2,
      width: size.cols,
      height: size.rows,
      timestamp: Math.floor(Date.now() / 1000),
      title: agent,
    });
  }

  add(kind: "o" | "r", text: string): void {
    if (this.descriptor === undefined) return;
    const seconds = Math.round(monotonicNow() - this.start) / 1000;
    const fits = this.bytes + Buffer.byteLength(JSON.stringify(text)) < LIMITS.recordingBytes - 200;
    this.write(fits ? [seconds, kind, text] : [seconds, "m", "The recording has reached its size limit."]);
    if (!fits) this.close();
  }

  private write(entry: unknown): void {
    try {
      this.bytes += writeSync(this.descriptor as number, `${JSON.stringify(entry)}\n`);
    } catch {
      // A full disk ends the recording, and not the agent.
      this.close();
    }
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }
}
