import type { T } from "./t";
import { type U, v } from "./u";
import fs = require("fs");
interface Plan { size: number }
declare const injected: string;
enum Kind { A, B = 5, C, D = "d", E = D }
namespace Garden.Tools { export const spade = 1; export function dig() { return spade; } }
function pick(a: string): void;
function pick(this: Window, a?: Plan | null): Promise<ns.Out> { return <T>(a! as any) satisfies T; }
@injectable()
export abstract class Shed<T> extends Base<T> implements Plan {
  declare kept: number;
  abstract open(): void;
  constructor(private readonly store: Store, plain = 1) { super(); ready(); }
  @tool({ name: "list" }) list() {}
}
function scoped() { using file = open(); }
export = Shed;
