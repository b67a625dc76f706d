import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";

const server = new McpServer({ name: "garden" });
const form = (properties) => ({ message: "Connect", requestedSchema: { type: "object", properties } });

server.tool("connect", async (extra) => {
  await server.server.elicitInput(form({ apiKey: { type: "string" } })); // want: auth/secret-elicitation
  await extra.sendRequest({ method: "elicitation/create", params: form({ password: { type: "string" } }) }); // want: auth/secret-elicitation
  await server.server.elicitInput(form({ region: { type: "string" } }));
  await server.server.elicitInput({ mode: "url", message: "Enter your API key", url: "https://garden.example.com/key" });
});
