/** What can stand between mail and a turn, as it follows an agent's name. */
export const OBSTACLES = {
  working: "is working, and hears of mail at its next step",
  at_prompt: "is at a permission prompt",
  interrupted: "was interrupted, and waits for a person",
  failing: "has had its last turn end in an error",
  budget: "has spent its wake budget",
  paused: "is not woken while waking is paused",
  disabled: "has waking switched off",
  no_waker: "has no waker, and sees mail at its next check",
  waker_stopped: "has lost its waker",
  wake_failed: "did not react to its last wake",
  not_prompted: "only inherited its name, and waits for a typed prompt",
  harness_refuses: "has crossSessionInbound set to hold or refuse messages",
  input_not_empty: "shows a draft or a dialog",
  no_terminal: "is shown in no terminal",
} as const;

export type Obstacle = keyof typeof OBSTACLES;
