import { program } from "commander";
import { FastMCP } from "fastmcp";

const server = new FastMCP({ name: "garden", version: "1.0.0" });
program
  .option("--way <name>", "the transport", "stdio")
  .option("--address <ip>", "where to listen", "0.0.0.0")
  .action(({ way, address }) => {
    server.start({ transportType: way, httpStream: { host: address } }); // want: auth/open-listener, auth/dns-rebinding, auth/no-rate-limit, auth/no-audit-log
  })
  .parse();
