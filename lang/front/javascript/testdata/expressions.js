a?.b?.[c]?.(...d) ?? new E;
x ??= !0, y = void 0, z = list[n++], delete a.b;
typeof a !== "string" && /[/]a/gi.test(b) ? 0x10 : 1_0n;
tag`${a}and\n${b}`, `one ${a}`, '\u{1F331}\uD83C\uDF31\x41\q';
object = { a, [b]: 1, 2: [, 1], ...c, get d() {}, set d(v) {}, async *e() { yield* f; }, g: () => 1 };
<Row title={label()} {...props}>text {child}</Row>;
class Shed extends Base {
  static count = 0; #lock; [key] = Shed;
  static { var made = this; }
  get size() { return super.size; }
  static build() {}
}
