/** A refusal whose text is written for the caller. */
export class Refused extends Error {}
