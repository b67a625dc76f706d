call(1_000, 0x10, -2.5e1, *a.b, key=..., **extra)
a < b <= c not  in d is not e
not a or b and c % d
grid[1, 2][::2][low:]
{"k": True, **base}
{k: v for k, v in pairs}
sum(x for x in xs)
(n := a if b else c)
f"{a!r} {b=} {{c}} {d:>{width}}" "tail"
rb"\d" b"\xff\u0041"
"\N{ZERO WIDTH SPACE}\u00e9\101\q\
end"
