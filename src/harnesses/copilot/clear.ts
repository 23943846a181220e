/** /clear starts the new session before it ends the old one. To join at once would be to take a second name. */
export const CLEAR_MILLISECONDS = 2000;
