import { Client } from "ldapts";
import { Pool } from "pg";
import { isIdentifier, requirePublic } from "./checks.js";

class Catalogue {
  private pool = new Pool();
  private directory = new Client({ url: "ldap://example.com" });

  async fetch(url: string) {
    await requirePublic(url);
    return fetch(url); // want: params/ssrf (redirects are then followed)
  }

  count(table: string) {
    if (!isIdentifier(table)) return "no such table";
    return this.pool.query(`SELECT count(*) FROM ${table}`); // want: params/sql-injection (unanchored)
  }

  find(name: string) {
    return this.directory.search("dc=example", { filter: `(cn=${name})` }); // want: params/filter-injection
  }
}

export default new Catalogue();
