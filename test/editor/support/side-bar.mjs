export async function resizeSideBar(page, width) {
  const box = await page.locator('.part.sidebar').boundingBox();
  const sashes = await page
    .locator('.monaco-sash.vertical:not(.disabled)')
    .evaluateAll((all) =>
      all.map((it) => it.getBoundingClientRect()).map(({ x, width }) => x + width / 2),
    );
  const [x] = sashes.toSorted(
    (a, b) => Math.abs(a - box.x - box.width) - Math.abs(b - box.x - box.width),
  );
  await page.mouse.move(x, 400);
  await page.mouse.down();
  await page.mouse.move(x + width - box.width, 400, { steps: 4 });
  await page.mouse.up();
}
