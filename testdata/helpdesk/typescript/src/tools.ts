import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
import { readArticle } from "./articles.js";
import { guarded } from "./guard.js";
import { requireScope } from "./identity.js";
import { send } from "./mail.js";
import * as store from "./store.js";

export function buildServer(): McpServer {
  const server = new McpServer({ name: "helpdesk", version: "1.0.0" });

  server.registerTool(
    "search_tickets",
    {
      description: "Search the ticket database by subject.",
      inputSchema: { words: z.string(), limit: z.number().int().min(1).max(100).default(20) },
    },
    guarded("search_tickets", async ({ words, limit }, caller) => {
      requireScope(caller, "tickets:read");
      return store.searchTickets(caller.tenant, words, limit);
    }),
  );

  server.registerTool(
    "get_ticket",
    { description: "Read one ticket from the database.", inputSchema: { ticketId: z.number().int() } },
    guarded("get_ticket", async ({ ticketId }, caller) => {
      requireScope(caller, "tickets:read");
      return store.ticket(caller.tenant, ticketId);
    }),
  );

  server.registerTool(
    "update_ticket",
    {
      description: "Change the status of a ticket in the database.",
      inputSchema: { ticketId: z.number().int(), status: z.enum(["open", "pending", "closed"]) },
    },
    guarded("update_ticket", async ({ ticketId, status }, caller) => {
      requireScope(caller, "tickets:write");
      return store.setStatus(caller.tenant, ticketId, status);
    }),
  );

  server.registerTool(
    "get_customer",
    { description: "Read a customer's contact details from the database.", inputSchema: { customerId: z.number().int() } },
    guarded("get_customer", async ({ customerId }, caller) => {
      requireScope(caller, "customers:read");
      return store.customer(caller.tenant, customerId);
    }),
  );

  server.registerTool(
    "read_article",
    { description: "Read an article file of the knowledge base.", inputSchema: { name: z.string() } },
    guarded("read_article", async ({ name }, caller) => {
      requireScope(caller, "articles:read");
      return readArticle(name);
    }),
  );

  server.registerTool(
    "send_email",
    {
      description: "Send an email from the helpdesk.",
      inputSchema: { to: z.string().email(), subject: z.string(), body: z.string() },
    },
    guarded("send_email", async ({ to, subject, body }, caller) => {
      requireScope(caller, "mail:send");
      await send(to, subject, body);
      return "sent";
    }),
  );

  return server;
}
