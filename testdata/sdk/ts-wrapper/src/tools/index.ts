import { z } from "zod";
import { define, type Definition } from "../offer";

enum Id {
  Fuel = "fuel",
  Hours = "hours",
}

const distance = { kilometres: z.number().describe("The length of the trip") } as const;

export const all = [
  define({
    id: Id.Fuel,
    summary: "Litres of fuel for a trip.",
    input: { ...distance, car: z.object({ litresPer100: z.number().describe("Its consumption"), diesel: z.boolean().optional() }) },
    run: ({ kilometres, car }) => (kilometres * car.litresPer100) / 100,
  }),
  define({
    id: Id.Hours,
    summary: "Hours of driving for a trip.",
    input: { ...distance, speed: z.preprocess(Number, z.number()).default(80) },
    run: ({ kilometres, speed }) => kilometres / speed,
  }),
  define({ id: "tolls", summary: "Tolls for a trip.", input: distance, draft: true, run: () => 0 }),
] satisfies Definition[];
