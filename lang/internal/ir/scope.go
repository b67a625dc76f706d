package ir

// Global is the Slot of a Name that belongs to the module.
const Global = -1
