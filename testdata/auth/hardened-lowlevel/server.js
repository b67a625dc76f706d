// A hardened server in another style: a dispatcher, a server for each request, and helpers that return verdicts.
const http = require("node:http");
const Database = require("better-sqlite3");
const jwt = require("jsonwebtoken");
const { Server } = require("@modelcontextprotocol/sdk/server/index.js");
const { StreamableHTTPServerTransport } = require("@modelcontextprotocol/sdk/server/streamableHttp.js");
const { CallToolRequestSchema, ListToolsRequestSchema } = require("@modelcontextprotocol/sdk/types.js");

const db = new Database("shop.db");
const windows = new Map();
const PARTNERS = new Set(["example.com"]);
const text = (value, isError = false) => ({ isError, content: [{ type: "text", text: JSON.stringify(value) }] });
const has = (user, right) => user.rights.includes(right);
const schema = (...names) => ({ type: "object", properties: Object.fromEntries(names.map((name) => [name, {}])) });

function allow(key) {
  const now = Date.now();
  const recent = (windows.get(key) ?? []).filter((at) => now - at < 60_000);
  windows.set(key, [...recent, now]);
  return recent.length < 60;
}

function mayReceive(address) {
  return PARTNERS.has(address.split("@").pop());
}

function dispatch(name, args, user) {
  switch (name) {
    case "find_orders": {
      const count = Math.min(Number(args.count) || 10, 50);
      return text(db.prepare("SELECT id FROM orders WHERE shop = ? LIMIT ?").all(user.shop, count));
    }
    case "get_customer":
      return text(db.prepare("SELECT name, phone FROM customers WHERE id = ? AND shop = ?").get(args.id, user.shop));
    case "cancel_order":
      if (!has(user, "orders.write")) return text("no", true);
      return text(db.prepare("UPDATE orders SET open = 0 WHERE id = ? AND shop = ?").run(args.id, user.shop));
    case "send_message": {
      if (!has(user, "mail.send")) return text("no", true);
      const ok = mayReceive(args.to);
      if (!ok) return text("not to outsiders", true);
      return text(db.prepare("INSERT INTO outbox VALUES (?, ?)").run(args.to, args.body));
    }
  }
}

function serverFor(user) {
  const server = new Server({ name: "shop", version: "1" }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: [
      { name: "find_orders", inputSchema: schema("count") },
      { name: "get_customer", inputSchema: schema("id") },
      { name: "cancel_order", inputSchema: schema("id") },
      { name: "send_message", inputSchema: schema("to", "body") },
    ],
  }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
    if (!allow(user.sub)) return text("wait a moment", true);
    db.prepare("INSERT INTO calls VALUES (?, ?)").run(user.sub, params.name);
    try {
      return dispatch(params.name, params.arguments, user);
    } catch (error) {
      console.error(error);
      return text("internal", true);
    }
  });
  return server;
}

http
  .createServer(async (req, res) => {
    if (req.headers.host !== process.env.PUBLIC_HOST) return res.writeHead(403).end();
    let user;
    try {
      user = jwt.verify(req.headers.authorization?.slice(7), process.env.KEY, { algorithms: ["RS256"], audience: "shop", issuer: "id" });
    } catch {
      return res.writeHead(401).end();
    }
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await serverFor(user).connect(transport);
    await transport.handleRequest(req, res);
  })
  .listen(8000);
