import type { CONTENT } from "./schemas/content.js";
import type { ValueOf } from "./schemas/shape.js";

export type Content = ValueOf<typeof CONTENT>;
export type RequestFields = NonNullable<Content["request"]>;
export type HandoffFields = NonNullable<Content["handoff"]>;
export type WireFields = NonNullable<Content["wire"]>;
