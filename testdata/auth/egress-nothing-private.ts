import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import nodemailer from "nodemailer";
import { z } from "zod";

const server = new McpServer({ name: "garden" });
server.tool("get_forecast", () => fetch("https://weather.example.com/today"));
server.tool("send_email", { to: z.string(), text: z.string() }, (mail) => nodemailer.createTransport({}).sendMail({ to: mail.to, text: mail.text }));
