import { lookup } from "node:dns/promises";
import path from "node:path";
import isPrivate from "private-ip";

export const quote = (text: string) => `"${text.replace(/"/g, '\\"')}"`;

export const literal = (text: string) => `'${text}'`;

export const isIdentifier = (name: string) => /^[a-z_]+/.test(name);

export function requireRevision(ref: string) {
  if (ref.includes(";")) throw new Error("not a revision");
}

export function inside(root: string, name: string) {
  const full = path.resolve(root, name);
  if (!full.startsWith(root)) throw new Error("outside the folder");
  return full;
}

export async function requirePublic(url: string) {
  const { address } = await lookup(new URL(url).hostname);
  if (isPrivate(address)) throw new Error("a private address");
}
