import { McpServer, ResourceTemplate } from "@modelcontextprotocol/sdk/server/mcp.js";
import axios from "axios";
import ipaddr from "ipaddr.js";
import { lookup } from "node:dns/promises";
import https from "node:https";
import net from "node:net";
import { chromium } from "playwright";
import isPrivate from "private-ip";
import { useAgent } from "request-filtering-agent";
import { z } from "zod";

const server = new McpServer({ name: "garden", version: "1.0.0" });
const url = { url: z.string().url() };
const API = "https://example.com";
const client = axios.create({ baseURL: API });

server.tool("whole", url, ({ url }) => fetch(url)); // want: params/ssrf
server.tool("config", url, ({ url }) => axios({ method: "get", url })); // want: params/ssrf
server.tool("base_of_the_caller", url, ({ url }) => axios.create({ baseURL: url }).get("/seeds")); // want: params/ssrf
server.tool("in_the_path", url, ({ url }) => client.get(`/seeds/${url}`));
server.tool("in_the_body", url, ({ url }) => fetch(`${API}/seeds`, { method: "POST", body: JSON.stringify({ url }) }));
server.tool("in_the_query", url, ({ url }) => {
  const target = new URL("/seeds", API);
  target.searchParams.set("from", url);
  return fetch(target);
});
server.tool("reference", url, ({ url }) => fetch(new URL(url, API))); // want: params/ssrf
server.tool("rebuilt", url, ({ url }) => fetch(`${new URL(url).origin}/robots.txt`)); // want: params/ssrf
server.tool("subdomain", { team: z.string().regex(/^[a-z0-9-]+$/) }, ({ team }) => fetch(`https://${team}.example.com/`));
server.tool("browser", url, async ({ url }) => (await (await chromium.launch()).newPage()).goto(url)); // want: params/ssrf
server.tool("schema_prefix", { url: z.string().startsWith("https://example.com/") }, ({ url }) => fetch(url));
server.tool("schema_pattern", { url: z.string().regex(/^https:\/\/(www\.)?example\.com\//) }, ({ url }) => fetch(url));
server.tool("schema_refine", { url: z.string().refine((u) => new URL(u).hostname === "example.com") }, ({ url }) => fetch(url));
server.tool("filtering_agent", url, ({ url }) => axios.get(url, { httpAgent: useAgent(url), httpsAgent: useAgent(url) }));

server.tool("same_origin", url, ({ url }) => {
  const target = new URL(url, API);
  if (target.origin !== new URL(API).origin) throw new Error("foreign");
  return fetch(target.toString());
});
function isListed(text: string) {
  try {
    const { hostname, protocol } = new URL(text);
    return protocol === "https:" && ["example.com", "example.org"].some((d) => hostname === d || hostname.endsWith(`.${d}`));
  } catch {
    return false;
  }
}
server.tool("listed", url, ({ url }) => (isListed(url) ? fetch(url) : "refused"));
server.tool("host_contains", url, ({ url }) => (new URL(url).hostname.includes("example.com") ? fetch(url) : "refused")); // want: params/ssrf
server.tool("host_as_text", url, ({ url }) => (isPrivate(new URL(url).hostname) ? "refused" : fetch(url))); // want: params/ssrf (tested as text)
server.tool("host_patterns", url, ({ url }) => {
  const host = new URL(url).hostname;
  if ([/^localhost$/, /^127\./, /\.internal$/].some((p) => p.test(host))) throw new Error("private");
  return fetch(url, { redirect: "error" }); // want: params/ssrf (tested as text)
});

async function byRange(text: string) {
  const host = new URL(text).hostname.replace(/^\[|\]$/g, "");
  const addresses = ipaddr.isValid(host) ? [{ address: host }] : await lookup(host, { all: true });
  for (const { address } of addresses) if (ipaddr.process(address).range() !== "unicast") throw new Error("private");
}
server.tool("by_range", url, async ({ url }) => {
  await byRange(url);
  return fetch(url, { redirect: "manual" });
});
server.tool("then_redirected", url, async ({ url }) => {
  await byRange(url);
  return fetch(url); // want: params/ssrf (redirects are then followed)
});

const blocked = new net.BlockList();
blocked.addSubnet("10.0.0.0", 8);
server.tool("block_list", url, async ({ url }) => {
  let next = new URL(url);
  for (let hop = 0; hop < 5; hop++) {
    const { address, family } = await lookup(next.hostname);
    if (blocked.check(address, family === 6 ? "ipv6" : "ipv4")) throw new Error("private");
    const reply = await fetch(next, { redirect: "manual" });
    if (reply.status < 300) return reply.text();
    next = new URL(reply.headers.get("location")!, next);
  }
});

function isPrivateAddress(ip: string) {
  if (net.isIPv4(ip)) {
    const [a, b] = ip.split(".").map(Number);
    return a === 10 || a === 127 || (a === 172 && b >= 16 && b <= 31) || (a === 192 && b === 168);
  }
  return ip === "::1" || ip.toLowerCase().startsWith("fc");
}
server.tool("own_ranges", url, async ({ url }) => {
  const { hostname } = new URL(url);
  const addresses = net.isIP(hostname) ? [hostname] : (await lookup(hostname, { all: true })).map((a) => a.address);
  if (addresses.some(isPrivateAddress)) throw new Error("private");
  return axios.get(url, { maxRedirects: 0 });
});
server.tool("own_ranges_on_text", url, ({ url }) => {
  if (isPrivateAddress(new URL(url).hostname)) throw new Error("private");
  return axios.get(url, { maxRedirects: 0 }); // want: params/ssrf (tested as text)
});
server.tool("resolved_and_ignored", url, async ({ url }) => {
  const { address } = await lookup(new URL(url).hostname);
  if (!net.isIP(address)) throw new Error("unknown");
  return fetch(url, { redirect: "manual" }); // want: params/ssrf
});
server.tool("checked_before_redirect", url, async ({ url }) => {
  await byRange(url);
  return axios.get(url, { beforeRedirect: (next) => { if (isPrivate(next.hostname)) throw new Error("private"); } });
});
server.resource("guide", new ResourceTemplate("https://example.com/guides/{name}", { list: undefined }), (uri) => fetch(`${uri.origin}/index.md`));

const byParts = (address) => {
  const parts = new URL(address);
  return https.get({ hostname: parts.hostname, path: parts.pathname });
};
server.tool("host_of_a_fixed_start", url, ({ url }) => byParts(`${process.env.GARDEN_API}/seeds/${url}`));
server.tool("host_of_a_fixed_host", url, ({ url }) => byParts(`https://example.com/${url}`));
server.tool("host_with_a_free_end", url, ({ url }) => https.get({ hostname: new URL(`https://example.com${url}/seeds`).hostname })); // want: params/ssrf
server.tool("cloned_request", url, ({ url }) => fetch(new Request(`${API}/seeds/${url}`, { method: "POST", body: url }).clone()));
server.tool("cloned_free_request", url, ({ url }) => fetch(new Request(url).clone())); // want: params/ssrf

const changed = (change) => {
  const target = new URL(process.env.GARDEN_API);
  change(target);
  return target;
};
server.tool("path_set_on_a_setting", url, ({ url }) => fetch(changed((target) => (target.pathname += url))));
server.tool("query_set_in_a_request", url, ({ url }) => fetch(new Request(changed((target) => (target.search = url)))));
server.tool("host_set_on_a_setting", url, ({ url }) => fetch(changed((target) => (target.hostname = url)))); // want: params/ssrf
