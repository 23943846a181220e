import { expect, test } from "vitest";
import { guardHost } from "../../src/sealed/private-hosts.js";

// Only the guard is called, with a resolver of the test's own, so nothing is connected to or looked up.
const PUBLIC = "post.example.com";
const hostOf = (domain) => new URL(`https://${domain}`).hostname;

function resolved(host, own, addresses) {
  const resolver = (_name, _options, callback) =>
    callback(
      null,
      addresses.map((address) => ({ address, family: address.includes(":") ? 6 : 4 })),
    );
  return new Promise((resolve) =>
    guardHost(host, own, resolver)(host, { all: true }, (error) => resolve(error?.code ?? "allowed")),
  );
}

test.each([
  "localhost",
  "a.localhost",
  "printer.local",
  "127.0.0.2",
  "2130706433",
  "0x7f.1",
  "10.1.2.3",
  "172.31.0.1",
  "192.168.1.1",
  "100.64.0.1",
])("%s is refused, unless our own relay is private too", (domain) => {
  expect(() => guardHost(hostOf(domain), PUBLIC)).toThrow("private network");
  expect(guardHost(hostOf(domain), "127.0.0.1")).toBeTypeOf("function");
});

test.each(["169.254.1.1", "0.0.0.0", "224.0.0.1"])("%s is always refused", (host) => {
  expect(() => guardHost(host, "127.0.0.1")).toThrow("private network");
});

test.each([
  [["203.0.113.5", "2001:db8::1"], "allowed"],
  [["203.0.113.5", "10.0.0.1"], "forbidden"],
  [["::1"], "forbidden"],
  [["::ffff:127.0.0.1"], "forbidden"],
  [["fd00::1"], "forbidden"],
  [["fe80::1"], "forbidden"],
])("a public name that resolves to %j is %s", async (addresses, outcome) => {
  expect(await resolved("other.example.org", PUBLIC, addresses)).toBe(outcome);
});
