import type { Settings } from "../../settings.js";

/** What any program needs to find its files, its language and the network. docs/guides/swarms.md lists them for users. */
const COMMON = [
  "HOME",
  "USER",
  "LOGNAME",
  "SHELL",
  "PATH",
  "TMPDIR",
  "TZ",
  "LANG",
  "LC_ALL",
  "LC_CTYPE",
  "XDG_CONFIG_HOME",
  "XDG_DATA_HOME",
  "XDG_STATE_HOME",
  "XDG_CACHE_HOME",
  "XDG_RUNTIME_DIR",
  "DBUS_SESSION_BUS_ADDRESS",
  "HTTP_PROXY",
  "HTTPS_PROXY",
  "NO_PROXY",
  "ALL_PROXY",
  "http_proxy",
  "https_proxy",
  "no_proxy",
  "all_proxy",
  "NODE_EXTRA_CA_CERTS",
  "SSL_CERT_FILE",
  "SSL_CERT_DIR",
  "POSTBOOK_TOKEN",
];

/** Built from nothing: the server's own environment may hold secrets, and another session's markers. */
export function childEnvironment(engineVariables: string[], settings: Settings): Record<string, string> {
  const names = [...COMMON, ...engineVariables, ...settings["launch.env"].split(/[\s,]+/)];
  const passed = names.flatMap((name) => (process.env[name] === undefined ? [] : [[name, process.env[name]]]));
  return { TERM: "xterm-256color", COLORTERM: "truecolor", ...Object.fromEntries(passed) };
}
