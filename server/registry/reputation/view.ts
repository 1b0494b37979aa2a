import type { Platform } from '../../platform/platform';

export interface Standing {
  score: number;
  samples: number;
}

export async function reputationView(_platform: Platform): Promise<(capabilityId: string) => Standing> {
  return () => ({ score: 0.5, samples: 0 });
}
