import { judge } from './overload/controls';
import { strain } from './overload/strain';

/** `npm run bench -- overload [RUNS]`: whether any control gives way under load. RUNS are offered at once, three times. */
export default async function overload([runs = '200']: string[]): Promise<void> {
  const observed = await strain({ runs: Number(runs), slots: 16, toolMs: 1500, reviewMs: 200 });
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
