/** Every size and wait that a caller can run into. docs/limits.md lists them for users. */
export const LIMITS = {
  bodyBytes: 1024 * 1024,
  subjectCharacters: 200,
  nameCharacters: 64,
  namedRecipients: 100,
  listItems: 500,
  priority: 1000,
  lineCharacters: 500,
  charterCharacters: 4000,
  retryKeyCharacters: 200,
  queryCharacters: 1000,
  pageItems: 1000,
  mcpResultCharacters: 24_000,
  waitSeconds: 24 * 60 * 60,
  lockWaitSeconds: 30,
  keylessRepeatSeconds: 60,
  staleAfterSeconds: 15 * 60,
} as const;
