import { PostbookError } from "./errors.js";

/** A `fault` needs mending. A `note` is something that works as designed, and may still surprise. */
export interface Finding {
  subject: string;
  status: "ok" | "note" | "fault";
  detail: string;
  remedy?: string;
}

export function ok(subject: string, detail: string): Finding {
  return { subject, status: "ok", detail };
}

export function note(subject: string, detail: string, remedy: string): Finding {
  return { subject, status: "note", detail, remedy };
}

export function fault(subject: string, detail: string, remedy: string): Finding {
  return { subject, status: "fault", detail, remedy };
}

/** A check that throws has found a fault, and does not stop the others. */
export async function checking(subject: string, check: () => Finding[] | Promise<Finding[]>): Promise<Finding[]> {
  try {
    return await check();
  } catch (error) {
    const { message, hint } = PostbookError.from(error);
    return [fault(subject, message, hint)];
  }
}
