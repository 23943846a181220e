// What differs between harnesses. `prepare` writes one instance's config, and says how to start it.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { OUTSIDE } from "../../../scripts/outside-programs.mjs";
import { anthropicMessages, geminiContent, openaiChat, openaiResponses } from "./apis.js";
import { mergeJson, mergeToml } from "./config.js";

const claudeCode = {
  command: "claude",
  api: anthropicMessages,
  ready: /^❯/m,
  calls: {
    tool: (name, input) => ({ name: `mcp__postbook__${name}`, input }),
    write: (file_path, content) => ({ name: "Write", input: { file_path, content } }),
    shell: (command) => ({ name: "Bash", input: { command } }),
  },
  prepare({ home, cwd, url }) {
    const keyEnding = "0".repeat(20);
    mergeJson(join(home, ".claude.json"), {
      hasCompletedOnboarding: true,
      hasSeenAutoDefaultNudge: true,
      customApiKeyResponses: { approved: [keyEnding] },
      projects: { [cwd]: { hasTrustDialogAccepted: true } },
    });
    // The default mode, auto, asks a server to judge each call.
    const manual = ["--permission-mode", "manual"];
    return {
      env: {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: `sk-ant-dummy-${keyEnding}`,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
        CLAUDE_CODE_MAX_RETRIES: "0",
        DISABLE_AUTOUPDATER: "1",
        DISABLE_ERROR_REPORTING: "1",
        DISABLE_TELEMETRY: "1",
      },
      headless: (prompt, args) => ["-p", prompt, ...manual, "--allowedTools", "Write,Edit,Bash", ...args],
      interactive: (args) => [...manual, ...args],
      makeDefault: () =>
        mergeJson(join(home, ".claude/settings.json"), {
          permissions: { defaultMode: "default" },
          skipDangerousModePermissionPrompt: true,
        }),
    };
  },
};

const codex = {
  command: "codex",
  api: openaiResponses,
  ready: /^›[\s\S]*gpt-5\.5/im,
  // Only under the daemon, where hook trust cannot be skipped by a flag.
  question: { asks: /2\. Trust all and continue/, answer: ["2", "Enter"] },
  calls: {
    tool: (name, input) => ({ namespace: "mcp__postbook", name, input }),
    write(path, content) {
      const added = content.replace(/\n$/, "").replace(/^/gm, "+");
      return { name: "apply_patch", input: `*** Begin Patch\n*** Add File: ${path}\n${added}\n*** End Patch\n` };
    },
    shell: (cmd) => ({ name: "exec_command", input: { cmd } }),
  },
  prepare({ home, cwd, url, id }) {
    const config = join(home, ".codex/config.toml");
    mergeToml(
      config,
      // Other models call tools from JavaScript, or lack apply_patch.
      { model: "gpt-5.5", model_provider: id, check_for_update_on_startup: false },
      {
        analytics: { enabled: false },
        feedback: { enabled: false },
        "notice.model_migrations": { '"gpt-5.5"': "gpt-6-sol" },
        [`model_providers.${id}`]: {
          name: id,
          base_url: `${url}/v1`,
          wire_api: "responses",
          request_max_retries: 0,
          stream_max_retries: 0,
        },
        [`projects.${JSON.stringify(cwd)}`]: { trust_level: "trusted" },
      },
    );
    // The daemon's updater outlives the daemon.
    mergeJson(join(home, ".codex/app-server-daemon/settings.json"), { updater: { autoUpdateEnabled: false } });
    const flags = ["-c", `model_provider="${id}"`, "--dangerously-bypass-hook-trust"];
    return {
      headless: (prompt, args) => ["exec", ...flags, "-s", "workspace-write", "--skip-git-repo-check", ...args, prompt],
      interactive(args, { daemon }) {
        if (!daemon) return ["--no-daemon", ...flags, ...args];
        // Given either flag, Codex does without the daemon. So the file names this instance while it starts.
        mergeToml(config, { model_provider: id }, {});
        return args;
      },
    };
  },
};

const opencode = {
  command: "opencode",
  api: openaiChat,
  ready: /ctrl\+p/,
  calls: {
    tool: (name, input) => ({ name: `postbook_${name}`, input }),
    write: (filePath, content) => ({ name: "write", input: { filePath, content } }),
    shell: (command) => ({ name: "bash", input: { command, description: "Run a command" } }),
  },
  prepare({ url }) {
    const options = { baseURL: `${url}/v1`, apiKey: "dummy" };
    const provider = { scripted: { npm: "@ai-sdk/openai-compatible", models: { m1: {} }, options } };
    const permission = { external_directory: "allow", bash: { "*": "allow", "touch *": "ask" } };
    return {
      env: {
        OPENCODE_CONFIG_CONTENT: JSON.stringify({ model: "scripted/m1", share: "disabled", provider, permission }),
        OPENCODE_DISABLE_AUTOUPDATE: "1",
        OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
        OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
        OPENCODE_DISABLE_MODELS_FETCH: "1",
        // Otherwise it spends over a minute trying to install its plugin package.
        npm_config_offline: "true",
      },
      headless: (prompt, args) => ["run", "--title", "Test", ...args, prompt],
      interactive: (args) => args,
    };
  },
};

const copilot = {
  command: "copilot",
  api: openaiChat,
  ready: /^❯[\s\S]*\/ commands/m,
  // Only if a process that was killed has not been reaped yet.
  question: { asks: /1\. Resume anyway/, answer: ["Enter"], isRare: true },
  calls: {
    tool: (name, input) => ({ name: `postbook-${name}`, input }),
    write: (path, file_text) => ({ name: "create", input: { path, file_text } }),
    shell: (command) => ({ name: "bash", input: { command, description: "Run a command" } }),
  },
  prepare({ home, cwd, url }) {
    mergeJson(join(home, ".copilot/config.json"), { trustedFolders: [cwd] });
    const allowed = ["--allow-tool", "write", "--allow-tool", "shell", "--allow-all-paths"];
    return {
      env: {
        COPILOT_AUTO_UPDATE: "false",
        COPILOT_MODEL: "m1",
        COPILOT_OFFLINE: "true",
        COPILOT_PROVIDER_API_KEY: "dummy",
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        // It unpacks 235 MB here, once for all tests.
        XDG_CACHE_HOME: join(OUTSIDE, "cache"),
      },
      headless: (prompt, args) => ["-p", prompt, "--silent", ...allowed, ...args],
      interactive: (args) => args,
    };
  },
};

const pi = {
  command: "pi",
  api: openaiChat,
  // Its box is there before its extensions have started, and drops a prompt until then.
  ready: /(\[Extensions\]|extended-keys is off)[\s\S]*\bm1\b/,
  calls: {
    tool: (name, input) => ({ name: `postbook_${name}`, input }),
    write: (path, content) => ({ name: "write", input: { path, content } }),
    shell: (command) => ({ name: "bash", input: { command } }),
  },
  prepare({ home, url, id }) {
    const provider = { baseUrl: `${url}/v1`, api: "openai-completions", apiKey: "dummy", models: [{ id: "m1" }] };
    mergeJson(join(home, ".pi/agent/models.json"), { providers: { [id]: provider } });
    mergeJson(join(home, ".pi/agent/settings.json"), { retry: { enabled: false, provider: { maxRetries: 0 } } });
    const model = ["--provider", id, "--model", "m1"];
    return {
      env: { PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1", PI_TELEMETRY: "0" },
      headless: (prompt, args) => [...model, ...args, "-p", prompt],
      interactive: (args) => [...model, ...args],
      makeDefault: () => mergeJson(join(home, ".pi/agent/settings.json"), { defaultProvider: id, defaultModel: "m1" }),
    };
  },
};

const gemini = {
  command: "gemini",
  api: geminiContent,
  ready: /Type your message/,
  belowBox: /^\W*workspace \(/,
  calls: {
    tool: (name, input) => ({ name: `mcp_postbook_${name}`, input }),
    write: (file_path, content) => ({ name: "write_file", input: { file_path, content } }),
    shell: (command) => ({ name: "run_shell_command", input: { command } }),
  },
  prepare({ home, url }) {
    mergeJson(join(home, ".gemini/settings.json"), {
      security: { auth: { selectedType: "gemini-api-key" } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
    });
    // With no model named, it asks one model to choose another.
    const model = ["--model", "gemini-2.5-flash"];
    const allowed = ["--approval-mode", "auto_edit", "--allowed-tools", "run_shell_command"];
    return {
      env: { GEMINI_API_KEY: "dummy", GEMINI_CLI_TRUST_WORKSPACE: "true", GOOGLE_GEMINI_BASE_URL: url },
      headless: (prompt, args) => [...model, ...allowed, ...args, "-p", prompt],
      interactive: (args) => [...model, ...args],
      makeDefault: () => mergeJson(join(home, ".gemini/settings.json"), { model: { name: model[1] } }),
    };
  },
};

/** From 0.79 on, it loads a project's extension only once the project is trusted. */
const piCurrent = {
  ...pi,
  command: "pi-current",
  prepare(instance) {
    if (!instance.isUntrusted) mergeJson(join(instance.home, ".pi/agent/trust.json"), { [instance.cwd]: true });
    return pi.prepare(instance);
  },
};

const qwen = {
  command: "qwen",
  api: openaiChat,
  ready: /Type your message/,
  calls: {
    tool: (name, input) => ({ name: `mcp__postbook__${name}`, input }),
    write: (file_path, content) => ({ name: "write_file", input: { file_path, content } }),
    shell: (command) => ({ name: "run_shell_command", input: { command, is_background: false } }),
  },
  prepare({ home, url }) {
    mergeJson(join(home, ".qwen/settings.json"), {
      security: { auth: { selectedType: "openai" } },
      general: { enableAutoUpdate: false },
      privacy: { usageStatisticsEnabled: false },
      // Each of these asks the model something of its own.
      memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false },
      ui: { enableFollowupSuggestions: false },
      model: { generationConfig: { maxRetries: 0 } },
    });
    const allowed = ["--approval-mode", "auto-edit", "--allowed-tools", "run_shell_command"];
    return {
      env: { OPENAI_API_KEY: "dummy", OPENAI_BASE_URL: `${url}/v1`, OPENAI_MODEL: "m1" },
      headless: (prompt, args) => [...allowed, ...args, "-p", prompt],
      interactive: (args) => (args.includes("--approval-mode") ? args : ["--approval-mode", "default", ...args]),
    };
  },
};

const reasonix = {
  command: "reasonix",
  api: openaiChat,
  calls: {
    tool: (name, input) => ({
      name: "use_capability",
      input: { action: "call", capability_id: `mcp-tool:postbook/${name}`, arguments: input },
    }),
    write: (path, content) => ({ name: "write_file", input: { path, content } }),
    shell: (command) => ({ name: "bash", input: { command } }),
  },
  prepare({ home, url, id }) {
    const provider = { name: id, kind: "openai", base_url: `${url}/v1`, model: "m1", api_key_env: "SCRIPTED_KEY" };
    mergeToml(join(home, ".reasonix/config.toml"), { default_model: id }, { "[providers]": provider });
    writeFileSync(join(home, ".reasonix/.env"), "SCRIPTED_KEY=dummy\n");
    return { env: { REASONIX_TELEMETRY: "off" } };
  },
};

export const HARNESS = {
  "claude-code": claudeCode,
  codex,
  opencode,
  copilot,
  pi,
  "pi-current": piCurrent,
  gemini,
  qwen,
  reasonix,
};
