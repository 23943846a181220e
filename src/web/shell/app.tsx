import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { access, isReadByAnyone } from "../data/access.js";
import { useCell } from "../data/cell.js";
import { connection, goLive } from "../data/live.js";
import { route } from "../data/route.js";
import { PAGES } from "../pages/index.js";
import { Compose, composing } from "../pages/mail/compose.js";
import { Empty } from "../ui/empty.js";
import { KeyForm } from "./key-form.js";
import { ShortcutHelp, useShortcuts } from "./shortcuts.js";
import { Sidebar } from "./sidebar.js";
import { Toast } from "./toast.js";

export function App(): VNode {
  const state = useCell(access);
  useEffect(goLive, []);
  if (state === "missing" || state === "refused")
    return (
      <>
        <Banners />
        <KeyForm wasRefused={state === "refused"} />
      </>
    );
  return state === "unknown" ? <Banners /> : <Shell />;
}

function Shell(): VNode {
  const [here, draft] = [useCell(route), useCell(composing)];
  const [showsHelp, setShowsHelp] = useState(false);
  const page = PAGES.find(({ path, former }) => path === here.page || former?.path === here.page);
  useShortcuts(() => setShowsHelp(true));
  return (
    <div class="shell">
      <button type="button" class="skip" onClick={() => document.querySelector("main")?.focus()}>
        Skip to the page
      </button>
      <Sidebar current={page} onHelp={() => setShowsHelp(true)} />
      <div class="content">
        <Banners />
        <main key={here.page} tabIndex={-1}>
          {page ? (
            <page.View {...here} />
          ) : (
            <Empty icon="search" title="There is no such page">
              <a href="#/">Go home</a>
            </Empty>
          )}
        </main>
      </div>
      {draft && <Compose key={draft.to} to={draft.to} />}
      {showsHelp && <ShortcutHelp onClose={() => setShowsHelp(false)} />}
      <Toast />
    </div>
  );
}

function Banners(): VNode {
  const [isLost, isOpen] = [useCell(connection) === "lost", useCell(isReadByAnyone)];
  const isKeyless = useCell(access) === "open";
  return (
    <div role="status">
      {isLost && (
        <p class="banner bad">
          <strong>Connection lost.</strong> This page may be out of date, and keeps trying. Your agents' mail works
          without it.
        </p>
      )}
      {isOpen && (
        <p class="banner warn">
          <strong>The API is open.</strong> Any program on this machine can read all mail
          {isKeyless && ", and this page can change nothing"}. Restart without{" "}
          <code>POSTBOOK_TOKENS_REQUIRED=false</code> to close it.
        </p>
      )}
    </div>
  );
}
