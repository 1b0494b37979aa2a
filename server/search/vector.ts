export type Vector = Float32Array;

export function dot(a: Vector, b: Vector): number {
  return a.reduce((sum, value, index) => sum + value * (b[index] ?? 0), 0);
}

export const lengthOf = (vector: Vector): number => Math.sqrt(dot(vector, vector));

export function weightedSum(parts: [weight: number, vector: Vector][]): Vector {
  return new Float32Array(parts[0]?.[1].length ?? 0).map((_, index) =>
    parts.reduce((sum, [weight, vector]) => sum + weight * (vector[index] ?? 0), 0),
  );
}

export const meanOf = (vectors: Vector[]): Vector =>
  weightedSum(vectors.map((vector) => [1 / vectors.length, vector]));

export const unit = (vector: Vector): Vector => weightedSum([[1 / (lengthOf(vector) || 1), vector]]);

/** As pgvector reads it. */
export const literalOf = (vector: Vector): string =>
  `[${Array.from(vector, (value) => value.toFixed(6)).join()}]`;
