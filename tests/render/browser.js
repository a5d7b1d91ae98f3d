// Chromium, driven by lines of JSON: [command, argument] in, {value} or {error} out.
const readline = require("node:readline");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

async function main(executablePath) {
  const browser = await chromium.launch({
    executablePath,
    chromiumSandbox: process.getuid?.() !== 0,
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
  });
  let page, mishaps;
  const commands = {
    async open({ path, ...options }) {
      const url = pathToFileURL(path).href;
      await page?.close();
      page = await browser.newPage(options);
      mishaps = [];
      page.on("request", (request) => request.url() === url || mishaps.push(request.url()));
      page.on("console", (message) => message.type() === "error" && mishaps.push(message.text()));
      page.on("pageerror", (error) => mishaps.push(error.message));
      await page.goto(url);
    },
    loadMermaid: async () => {
      const folder = require("node:path").dirname(require.resolve("mermaid/package.json"));
      await page.addScriptTag({ path: `${folder}/dist/mermaid.min.js` });
    },
    evaluate: ([frame, expression]) => page.frames()[frame].evaluate(expression),
    click: (selector) => page.click(selector),
    press: (key) => page.keyboard.press(key),
    mishaps: () => mishaps,
  };
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const [command, argument] = JSON.parse(line);
    let timer;
    const late = new Promise((_, reject) => (timer = setTimeout(reject, 120_000, "no answer")));
    try {
      const value = await Promise.race([commands[command](argument), late]);
      console.log(JSON.stringify({ value: value ?? null }));
    } catch (error) {
      console.log(JSON.stringify({ error: String(error) }));
    }
    clearTimeout(timer);
  }
  await browser.close();
}

main(process.argv[2]);
