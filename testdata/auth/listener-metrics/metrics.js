import { createServer } from "node:http";

createServer((req, res) => res.end("up 1")).listen(9090);
