/** It has no digit, which would choose from a menu, and is too short to wrap, so it can be found again exactly. */
export const TYPED_NOTICE = "Postbook: check your inbox.";
/** Gemini CLI takes an Enter that follows sooner as part of the text. */
export const TYPING_MILLISECONDS = 500;
