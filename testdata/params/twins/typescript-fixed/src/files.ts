import ejs from "ejs";
import * as tar from "tar";
import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { inside } from "./checks.js";

export class Plans {
  constructor(private root: string) {}

  read(name: string) {
    return readFile(inside(this.root, name), "utf8");
  }

  unpack(name: string) {
    return tar.extract({ file: join(this.root, basename(name)), cwd: this.root });
  }
}

export const restore = (state: string) => JSON.parse(state);

export const label = (text: string) => ejs.render("Plant: <%= text %>", { text });

export const planner = (name: string) => (["seed-beds", "seed-rows"].includes(name) ? import(name) : null);
