function outer(a, { b = a, ...others }, [, c] = [], ...rest) {
  if (a) { let a = 1; var hoisted = a; function sloppy() {} }
  for (const item of rest) use(() => item + arguments[0]);
  for (let i = 0; i < 2; i++) use(() => i);
  for (const key in a) use(key);
  return [hoisted, sloppy, function self() { return self; }];
}
{ const local = 1; use(local); }
try { use(error); } catch (error) { use(error); } finally { done(); }
switch (kind) { case 1: let kind; case 2: break; default: use(kind); }
rounds: do { continue rounds; } while (\u0065val);
