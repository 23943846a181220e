const NAME = /^[a-z0-9](?:[a-z0-9._-]{0,30}[a-z0-9])?$/;
const DOMAIN = /^[a-z0-9.-]{1,253}(?::\d{2,5})?$/;

/** Tells an address from an agent's id, wherever the log may hold either. */
export function isSealed(party: string): boolean {
  return party.indexOf("@") > 0;
}

export function isSealedName(name: string): boolean {
  return NAME.test(name);
}

export function isDomain(domain: string): boolean {
  return DOMAIN.test(domain) && URL.canParse(`https://${domain}`);
}

export function partsOf(address: string): { name: string; domain: string } {
  const at = address.indexOf("@");
  return { name: address.slice(0, at), domain: address.slice(at + 1) };
}

/** The address as it is signed and stored. Undefined if the text is none. */
export function tidyAddress(text: string): string | undefined {
  const address = text.trim().toLowerCase();
  const { name, domain } = partsOf(address);
  return isSealed(address) && isSealedName(name) && isDomain(domain) ? address : undefined;
}

/** The hosts that the protocol speaks plain HTTP to. */
export function isLocalHost(host: string): boolean {
  return /^(127\.0\.0\.1|(.+\.)?localhost|.+\.local)$/.test(host);
}

/** Whether a directory may hold this URL. */
export function isEndpoint(text: string): boolean {
  const url = /^https?:\/\/[^\s\\/@|#?]+(\/[^\s|]*)?$/i.test(text) ? URL.parse(text) : null;
  return url !== null && (url.protocol === "https:" || isLocalHost(url.hostname));
}
