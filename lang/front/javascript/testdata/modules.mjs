start();
import main, { a as b, "c d" as c } from "./a.js";
import * as all from "node:fs";
import "./effect.js";
export * from "./x.js";
export * as ns from "./x.js";
export { b as "b c", default } from "./y.js";
export const { p, q: [r] } = await import(import.meta.url);
export function start() {}
export default () => {};
