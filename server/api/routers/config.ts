import { z } from 'zod';
import { outcomeSchema } from '../../domain/config-outcome';
import { configurationKeySchema } from '../../domain/configuration-key';
import { jsonObjectSchema } from '../../domain/json';
import { applyConfig, diffConfig, filesSchema } from '../../operations/config/apply';
import { exportConfig } from '../../operations/config/export';
import { sheetSchema, sheetsOf } from '../../operations/config/sheet';
import { sheetText } from '../../operations/config/sheet-text';
import { listOf, procedure, rest, router } from '../trpc';

export const configRouter = router({
  export: procedure
    .meta(rest('GET', '/config', 'The configuration, as YAML text and as JSON. It holds no secrets'))
    .input(z.void())
    .output(z.object({ yaml: z.string(), config: jsonObjectSchema }))
    .query(({ ctx }) => exportConfig(ctx.caller)),
  diff: procedure
    .meta(rest('POST', '/config/diff', 'Check configuration files, and list what applying them would change'))
    .input(filesSchema)
    .output(outcomeSchema)
    .mutation(({ ctx, input }) => diffConfig(ctx.caller, input)),
  // tRPC reserves the name "apply".
  applyFiles: procedure
    .meta(
      rest('POST', '/config/apply', 'Apply configuration files, all or nothing. Check `valid` in the reply'),
    )
    .input(filesSchema)
    .output(outcomeSchema)
    .mutation(({ ctx, input }) => applyConfig(ctx.caller, input)),
  graph: procedure
    .meta(rest('GET', '/config/graph', 'The architecture sheet of one workflow, or of each'))
    .input(z.object({ workflow: configurationKeySchema.optional() }))
    .output(listOf(sheetSchema.extend({ markdown: z.string() })))
    .query(async ({ ctx, input }) => ({
      items: (await sheetsOf(ctx.caller, input.workflow)).map((sheet) => ({
        ...sheet,
        markdown: sheetText(sheet),
      })),
    })),
});
