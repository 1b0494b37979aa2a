import AxeBuilder from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';

const WCAG_22_AA = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'];

/** Checks what is on screen against WCAG 2.2 AA, in the light theme and the dark. */
export async function expectAccessible(page: Page) {
  await expect(page.getByRole('status', { name: 'Loading' })).toHaveCount(0);
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    // The console has no frames, so axe can stay in the page instead of opening another.
    // Describing every element that passes would take longer than the checks.
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
    // A theme changes nothing but colours.
    if (colorScheme === 'light') axe.withTags(WCAG_22_AA);
    else axe.withRules(['color-contrast', 'link-in-text-block']);
    const found = (await axe.analyze()).violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html.slice(0, 200)} ${node.failureSummary}`),
    );
    expect(found, `${page.url()} in the ${colorScheme} theme`).toEqual([]);
  }
  await page.emulateMedia({ colorScheme: null });
}

/** Fails when the page, or a dialog over it, has to be scrolled sideways at a phone's width. */
export async function expectFitsPhone(page: Page) {
  const before = page.viewportSize();
  await page.setViewportSize({ width: 390, height: 844 });
  // Not by role: an open dialog hides the page from those.
  const overflow = () =>
    page
      .locator('main, [role=dialog]')
      .evaluateAll((all) => Math.max(...all.map((one) => one.scrollWidth - one.clientWidth)));
  await expect.poll(overflow, page.url()).toBe(0);
  await page.setViewportSize(before);
}
