import { exec, execFile } from "node:child_process";
import { promisify } from "node:util";
import vm from "node:vm";
import { literal, quote, requireRevision } from "./checks.js";

const shell = promisify(exec);
const run = (program: string, words: string[]) => promisify(execFile)(program, words);

export const diskUse = (folder: string) => shell(`du -sh -- ${quote(folder)}`);

export function git(verb: string, ref: string) {
  requireRevision(ref);
  return run("git", [verb, ref]);
}

export function notify({ title }: { title: string }) {
  return vm.runInThisContext(`show(${literal(title)})`);
}
