// Some of the build's speed comes from replacing a module by its path, often a dependency's private one.
// After an update that path may be gone, and the build would be slower in silence.
const unmatched = new Set();

/** Wraps an esbuild `onResolve` callback, so that `requireAllMatched` knows whether it was ever called. */
export function mustMatch(what, callback) {
  unmatched.add(what);
  return (...args) => {
    unmatched.delete(what);
    return callback(...args);
  };
}

export function requireAllMatched() {
  if (unmatched.size === 0) return;
  throw new Error(`The build no longer finds ${[...unmatched].join(", ")}. Update that replacement, or take it out.`);
}
