before();
const x = = 1;
function f() { a b; inside(); }
after();
return spilled();
last();
