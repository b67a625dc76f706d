import pg from "pg";
import { config } from "./config.js";
import { Refused } from "./errors.js";

const pool = new pg.Pool({ connectionString: config.databaseUrl });

async function one(query: string, values: unknown[]) {
  const { rows } = await pool.query(query, values);
  if (rows.length === 0) throw new Refused("not found");
  return rows[0];
}

export async function searchTickets(tenant: string, words: string, limit: number) {
  const { rows } = await pool.query(
    "SELECT id, subject, status FROM tickets WHERE tenant_id = $1 AND subject ILIKE $2 ORDER BY id DESC LIMIT $3",
    [tenant, `%${words}%`, limit],
  );
  return rows;
}

export function ticket(tenant: string, id: number) {
  return one("SELECT id, subject, body, status, customer_id FROM tickets WHERE id = $1 AND tenant_id = $2", [id, tenant]);
}

export function setStatus(tenant: string, id: number, status: string) {
  return one("UPDATE tickets SET status = $1 WHERE id = $2 AND tenant_id = $3 RETURNING id, status", [status, id, tenant]);
}

export function customer(tenant: string, id: number) {
  return one("SELECT id, name, email, phone FROM customers WHERE id = $1 AND tenant_id = $2", [id, tenant]);
}
