import escape from "ldap-escape";
import { Client } from "ldapts";
import { Pool } from "pg";
import { isIdentifier, requirePublic } from "./checks.js";

class Catalogue {
  private pool = new Pool();
  private directory = new Client({ url: "ldap://example.com" });

  async fetch(url: string) {
    await requirePublic(url);
    return fetch(url, { redirect: "error" });
  }

  count(table: string) {
    if (!isIdentifier(table)) return "no such table";
    return this.pool.query(`SELECT count(*) FROM ${table}`);
  }

  find(name: string) {
    return this.directory.search("dc=example", { filter: escape.filter`(cn=${name})` });
  }
}

export default new Catalogue();
