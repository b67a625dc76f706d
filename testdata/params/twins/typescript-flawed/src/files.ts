import ejs from "ejs";
import extract from "extract-zip";
import serialize from "node-serialize";
import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { inside } from "./checks.js";

export class Plans {
  constructor(private root: string) {}

  read(name: string) {
    return readFile(inside(this.root, name), "utf8"); // want: params/path-traversal (also admits /data-private)
  }

  unpack(name: string) {
    return extract(join(this.root, basename(name)), { dir: this.root }); // want: params/archive-extraction
  }
}

export const restore = (state: string) => serialize.unserialize(state); // want: params/unsafe-deserialization

export const label = (text: string) => ejs.render(`Plant: ${text}`); // want: params/template-injection

export const planner = (name: string) => import(name); // want: params/module-injection
