// What must hold of every screen: axe-core's rules in both themes, and on a phone the least sizes.

import axe from "axe-core";
import assert from "node:assert/strict";

export const PHONE = { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true };

/** What is too small, or runs off the side. The small levels of Tri-D chess are each one button. */
function tooSmall() {
  const found = [];
  const root = document.querySelector("dialog[open]") ?? document.body;
  const isShown = (element) => element.checkVisibility() && !element.closest(".unseen, [inert]");
  const name = (element) => (element.ariaLabel ?? element.textContent).slice(0, 30);
  for (const control of root.querySelectorAll(
    "button, a, input, select, textarea, [role=button]:not(.small)",
  )) {
    const { width, height } = (control.closest("label") ?? control).getBoundingClientRect();
    if (isShown(control) && Math.min(width, height) < 43.9)
      found.push(`${name(control)}: ${width} × ${height}`);
  }
  for (const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT); walker.nextNode();) {
    const { parentElement: element, data } = walker.currentNode;
    const size = parseFloat(getComputedStyle(element).fontSize) * (element.getScreenCTM?.().a ?? 1);
    if (data.trim() && isShown(element) && size < 11.95) found.push(`"${data}": ${size} px`);
  }
  for (const box of document.querySelectorAll("html, #reading, #sheet, dialog"))
    if (box.scrollWidth > box.clientWidth + 1) found.push(`${box.id} is too wide`);
  return [...new Set(found)];
}

/** With SHOTS set to a folder, it also leaves screenshots there. */
export async function inspect({ page }, name) {
  await page.evaluate(`window.axe || (() => { ${axe.source} })()`);
  const faults = page.viewportSize().width === PHONE.viewport.width ? await page.evaluate(tooSmall) : [];
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    const path = `${process.env.SHOTS}/${page.viewportSize().width}-${colorScheme}-${name}.png`;
    if (process.env.SHOTS) await page.screenshot({ path });
    const { violations } = await page.evaluate(() =>
      window.axe.run({ resultTypes: ["violations"], preload: false }),
    );
    for (const { id, nodes } of violations)
      faults.push(`${colorScheme}: ${id}: ${nodes[0].target} ${nodes[0].any[0]?.message ?? ""}`);
  }
  if (process.env.SHOTS) return faults.length > 0 && console.log(name, faults.slice(0, 8));
  assert.deepEqual(faults, [], name);
}

/** Each is wholly on the screen, with nothing over its corners. */
export async function inSight({ page }, ...selectors) {
  for (const selector of selectors) {
    const isClear = (element) => {
      const { left, top, right, bottom } = element.getBoundingClientRect();
      return [
        [left + 5, top + 5],
        [right - 5, bottom - 5],
      ].every((point) => element.contains(document.elementFromPoint(...point)));
    };
    assert.ok(await page.locator(selector).first().evaluate(isClear), `${selector} is not wholly in sight`);
  }
}
