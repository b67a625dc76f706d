export type * from "./types";
const real = original<typeof import("./real")>();
class Paper { abstract = read(); }
