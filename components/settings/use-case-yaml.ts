import { z } from 'zod';
import { useCaseSchema } from '@/server/domain/use-case';

export const useCaseFileSchema = z.object({ key: z.string(), ...useCaseSchema.shape });
export type KeyedUseCase = z.infer<typeof useCaseFileSchema>;
