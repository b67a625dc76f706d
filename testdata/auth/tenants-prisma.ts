import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { PrismaClient } from "@prisma/client";
import { z } from "zod";

const prisma = new PrismaClient();
const server = new McpServer({ name: "garden" });

server.tool("list_beds", { count: z.number() }, ({ count }, { authInfo }) =>
  prisma.bed.findMany({ where: { orgId: authInfo.extra.org }, take: count }), // want: auth/uncapped-query
);
server.tool("get_bed", { id: z.string() }, ({ id }) =>
  prisma.bed.findUnique({ where: { id } }), // want: auth/missing-owner-filter
);
server.tool("show_bed", { id: z.string() }, async ({ id }, { authInfo }) => {
  const bed = await prisma.bed.findUnique({ where: { id } });
  if (bed?.orgId !== authInfo.extra.org) throw new Error("not found");
  return bed;
});
server.tool("get_plant", { id: z.string() }, ({ id }) => prisma.plant.findUnique({ where: { id } }));
