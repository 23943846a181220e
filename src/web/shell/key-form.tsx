import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { offerKey } from "../data/access.js";
import { bind, Form } from "../ui/form.js";
import { Problem } from "../ui/loaded.js";

export function KeyForm({ wasRefused }: { wasRefused: boolean }): VNode {
  const [key, setKey] = useState("");
  return (
    <main class="gate">
      <div class="card padded stack">
        <img src="icon.svg" alt="" width="40" height="40" />
        <h1>Open Postbook</h1>
        <p class="muted">
          Follow the link that <code>postbook serve</code> prints, or paste it here. This browser remembers the key.
        </p>
        <Form onSubmit={() => offerKey(key)}>
          <label>
            Director key
            <input type="password" autocomplete="off" required autofocus {...bind(key, setKey)} />
          </label>
          {wasRefused && <Problem error={{ message: "That key was refused.", hint: "It may have been replaced." }} />}
          <button type="submit" class="primary">
            Open
          </button>
        </Form>
      </div>
    </main>
  );
}
