import nodemailer from "nodemailer";
import { config } from "./config.js";
import { Refused } from "./errors.js";

const transport = nodemailer.createTransport(config.smtpUrl);

function checkRecipient(address: string): void {
  const domain = address.slice(address.lastIndexOf("@") + 1).toLowerCase();
  if (!config.mailDomains.has(domain)) throw new Refused("mail may not go to that domain");
}

export async function send(to: string, subject: string, text: string): Promise<void> {
  checkRecipient(to);
  await transport.sendMail({ from: "helpdesk@example.com", to, subject, text });
}
