import { z } from 'zod';

export const configurationKeySchema = z
  .string()
  .regex(/^[a-z][a-z\d_-]{0,63}$/, 'must be lower-case letters, digits, "_" or "-"');
