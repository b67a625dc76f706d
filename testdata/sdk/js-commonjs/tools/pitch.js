"use strict";
const { z } = require("zod");

module.exports = {
  frequency: {
    summary: "The frequency of a note in hertz.",
    shape: { note: z.number().int().describe("A MIDI note number"), tuning: z.number().optional() },
    run: async ({ note, tuning = 440 }) => ({ content: [{ type: "text", text: String(tuning * 2 ** ((note - 69) / 12)) }] }),
  },
};
