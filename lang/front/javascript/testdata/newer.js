import data from "./d.json" assert { type: "json" };
await using file = open();
