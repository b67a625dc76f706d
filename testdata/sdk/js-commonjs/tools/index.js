"use strict";
const zod_1 = require("zod");

exports.byName = Object.assign({}, require("./pitch"));

exports.addTempo = function (server, name) {
  server.tool(name || "beat_length", "The length of a beat in seconds.", { bpm: zod_1.z.number() }, async (args) => ({
    content: [{ type: "text", text: String(60 / args.bpm) }],
  }));
};
