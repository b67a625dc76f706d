import { z } from "zod";
import { Shape } from "./shape.js";

export class Circle extends Shape {
  static input = z.object({ radius: z.number().describe("From the centre to the edge") });

  constructor() {
    super("circle", Circle.input);
  }

  area(input: unknown) {
    return Math.PI * Circle.input.parse(input).radius ** 2;
  }
}

const Sides = z.strictObject({ width: z.number(), height: z.number().optional() });

export class Rectangle extends Shape {
  constructor() {
    super("rectangle", Sides);
  }

  area(input: unknown) {
    const { width, height } = Sides.parse(input);
    return width * (height ?? width);
  }
}
