import { readFile, realpath } from "node:fs/promises";
import path from "node:path";
import { config } from "./config.js";
import { Refused } from "./errors.js";

export async function readArticle(name: string): Promise<string> {
  const root = await realpath(config.articles);
  const file = await realpath(path.resolve(root, name));
  if (!file.startsWith(root + path.sep)) throw new Refused("no such article");
  return readFile(file, "utf8");
}
