import { judge } from './overload/controls';
import { settingsFor, strain } from './overload/strain';
import { install } from './support/installation';

/** `npm run bench -- overload [RUNS]`: whether any control gives way under load. RUNS are offered at once, three times. */
export default async function overload([runs = '200']: string[]): Promise<void> {
  const installation = await install(settingsFor(16));
  const straining = strain(installation, { runs: Number(runs), toolMs: 1500, reviewMs: 200 });
  const observed = await straining.finally(() => installation.remove());
  const controls = judge(observed);
  console.table(controls);
  const result = {
    controlsSkipped: controls.reduce((all, { skipped }) => all + skipped, 0),
    controlsUntested: controls.filter(({ tested }) => tested === 0).length,
    runs: observed.admitted.length,
    turnedAway: observed.turnedAway,
    throttled: observed.prompts.filter(({ throttled }) => throttled).length,
    withoutKnowledge: observed.withoutKnowledge,
    neverReviewed: observed.expired,
  };
  console.log(JSON.stringify(result));
  if (result.controlsSkipped + result.controlsUntested > 0) process.exitCode = 1;
}
