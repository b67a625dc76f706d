function required(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set`);
  return value;
}

export const config = {
  issuer: required("HELPDESK_ISSUER"),
  publicUrl: required("HELPDESK_PUBLIC_URL"),
  publicHost: required("HELPDESK_PUBLIC_HOST"),
  databaseUrl: required("HELPDESK_DATABASE_URL"),
  smtpUrl: required("HELPDESK_SMTP_URL"),
  port: Number(process.env.PORT ?? 8080),
  articles: process.env.HELPDESK_ARTICLES ?? "/srv/helpdesk/articles",
  mailDomains: new Set((process.env.HELPDESK_MAIL_DOMAINS ?? "example.com").split(",")),
};
