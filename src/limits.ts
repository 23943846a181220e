/** Every size and wait that a caller can run into. docs/reference/limits.md lists them for users. */
export const LIMITS = {
  bodyBytes: 1024 * 1024,
  subjectCharacters: 200,
  nameCharacters: 64,
  namedRecipients: 100,
  listItems: 500,
  /** Any text whose field has no limit of its own. It is also the longest path that Linux opens. */
  textCharacters: 4096,
  /** All the texts of one call together. */
  inputCharacters: 4 * 1024 * 1024,
  nestingLevels: 64,
  checkedFiles: 50_000,
  reservedPaths: 100,
  globStars: 10,
  globExpansions: 64,
  globExpandedCharacters: 4096,
  /** What one decision or read may spend on comparing globs and paths. A step is about one comparison of characters. */
  globSteps: 10_000_000,
  /** Of the globs that one agent holds and has queued for, or watches in one scope. Others' calls pay for them. */
  heldGlobWeight: 32_768,
  heldReservations: 5000,
  reservationSeconds: 7 * 24 * 60 * 60,
  watchedKeys: 100,
  /** The pieces of work that one waits for. */
  prerequisites: 100,
  /** A direction's check, and its set-up. */
  checkSeconds: 30 * 60,
  /** The uncommitted files that are recorded as one agent's. Any more are listed with no agent. */
  changedFiles: 2000,
  copyBytes: 8 * 1024 * 1024,
  allCopiesBytes: 256 * 1024 * 1024,
  copySeconds: 14 * 24 * 60 * 60,
  /** How long after a stop the same call goes through. */
  stopSeconds: 15 * 60,
  parsedCommandCharacters: 64 * 1024,
  gitSeconds: 60,
  teamSlots: 100,
  priority: 1000,
  lineCharacters: 500,
  charterCharacters: 4000,
  retryKeyCharacters: 200,
  queryCharacters: 1000,
  /** How often a query may name one word, and still have its phrases matched in order. */
  queryRepeats: 8,
  pageItems: 1000,
  /** What `ack --all`, `reassign` and `retire` deal with in one commit. */
  messagesInCommit: 250,
  exportLineBytes: 16 * 1024 * 1024,
  spreadsheetCellCharacters: 32_000,
  httpBodyBytes: 8 * 1024 * 1024,
  appendBytes: 32 * 1024 * 1024,
  actorRequestsPerMinute: 120,
  heartbeatSeconds: 30,
  remoteSilenceSeconds: 5 * 60,
  scrollbackLines: 5000,
  recordingBytes: 32 * 1024 * 1024,
  diffCharacters: 1024 * 1024,
  sealedCharacters: 20_000,
  sealedRecipients: 20,
  relaySeconds: 10,
  postForSeconds: 3 * 24 * 60 * 60,
  mcpResultCharacters: 24_000,
  waitSeconds: 24 * 60 * 60,
  hookCharacters: 2000,
  hookSeconds: 3,
  wakeRetries: 3,
  silentTurnSeconds: 10 * 60,
  lockWaitSeconds: 30,
  /** How long a call that only has to read waits for the lock, before it goes on without its writes. */
  readerWaitSeconds: 1.5,
  backendSeconds: 10,
  appendLockSeconds: 5,
  /** How long a hub holds a request for changes. Proxies commonly give up after a minute. */
  hubChangesSeconds: 20,
  lostAnswerSeconds: 15,
  breakSeconds: 60,
  keylessRepeatSeconds: 60,
  forgottenAfterSeconds: 7 * 24 * 60 * 60,
  staleAfterSeconds: 15 * 60,
  /** How long work may show no sign of life, where it cannot be told whether it moves. */
  silentWorkSeconds: 60 * 60,
  /** Of an agent's last words, a permission prompt or an error. */
  excerptCharacters: 300,
} as const;
