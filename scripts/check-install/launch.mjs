import assert from "node:assert/strict";

export function checkLaunch({ postbook }) {
  const script = 'test -t 0 && postbook send director "From a terminal" && exec cat';
  try {
    postbook("launch", "worker", "--", "sh", "-c", script);
    const { messages } = JSON.parse(postbook("wait", "--timeout", "30s", "--as", "director", "--json"));
    assert.equal(messages[0].from, "worker");
    assert.equal(postbook("stop", "worker"), "Stopped worker.\n");
  } finally {
    postbook("serve", "--stop");
  }
}
