export type Series = [labels: Record<string, string>, value: number];

/** One gauge as it stands. Series with the same labels are added up. */
export interface Reading {
  name: string;
  help: string;
  series: Series[];
}

export function reading(name: string, help: string, value: number | boolean | Series[]): Reading {
  return { name, help, series: Array.isArray(value) ? value : [[{}, Number(value)]] };
}
