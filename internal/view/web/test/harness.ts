// Runs the real server under the official client, and its page in Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, type TestContext } from "node:test";
import { type CallToolRequest, type CallToolResult, Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { getToolUiResourceUri } from "@modelcontextprotocol/ext-apps/app-bridge";
import { buildSync } from "esbuild";
import { chromium, type FrameLocator, type Page } from "playwright-core";

export const scratch = mkdtempSync(join(tmpdir(), "mcp-strava-view-"));
const binary = join(scratch, process.platform === "win32" ? "mcp-strava.exe" : "mcp-strava");
execFileSync("go", ["build", "-ldflags=-s -w", "-o", binary, "./cmd/mcp-strava"], { cwd: join(import.meta.dirname, "../../../.."), stdio: "inherit" });

const executablePath =
  process.env.MCP_STRAVA_TEST_CHROMIUM ??
  (process.env.PATH ?? "").split(delimiter).flatMap((dir) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(dir, name))).find(existsSync);
assert.ok(executablePath, "put chromium on PATH, or name it in MCP_STRAVA_TEST_CHROMIUM");
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
const screens = {
  desktop: await browser.newContext({ viewport: { width: 760, height: 1400 } }),
  phone: await browser.newContext({ viewport: { width: 390, height: 1400 }, hasTouch: true }),
};
const hostScript = buildSync({ entryPoints: [join(import.meta.dirname, "host.ts")], bundle: true, write: false }).outputFiles[0]?.text ?? "";

const clients: Client[] = [];
after(async () => {
  await Promise.all([browser.close(), ...clients.map((client) => client.close())]);
  rmSync(scratch, { recursive: true });
});

/** Starts the server with an empty home folder, and with Strava's addresses on a closed port. */
export async function serve(...flags: string[]): Promise<Client> {
  const env = { TZ: "UTC", MCP_STRAVA_HOME: mkdtempSync(join(scratch, "home-")), STRAVA_API_URL: "http://127.0.0.1:1", STRAVA_OAUTH_URL: "http://127.0.0.1:1" };
  const client = new Client({ name: "view-test", version: "1" });
  await client.connect(new StdioClientTransport({ command: binary, args: ["serve", ...flags], env }));
  clients.push(client);
  return client;
}

export const demo = await serve("--demo");

export interface Host {
  page: Page;
  view: FrameLocator;
  /** What the page has said to the conversation. */
  messages: string[];
  takesMessages: boolean;
  /** Whether the page gets the _meta of plot's result. Claude Desktop is reported to strip it. */
  passesMeta: boolean;
  passesInput: boolean;
  /** Passes on the page's tool calls; a test may put something in its way. */
  relay(params: CallToolRequest["params"]): Promise<CallToolResult>;
  /** Calls plot as the model would, gives the page its input and its result, and returns the result. */
  send(args: Record<string, unknown>): Promise<CallToolResult>;
  /** Is send, and then waits for the chart. */
  plot(args: Record<string, unknown>): Promise<CallToolResult>;
  /** Does something that fetches a new chart, and waits for that. */
  redrawn(action: () => Promise<unknown>): Promise<void>;
  /** Saves a screenshot, if MCP_STRAVA_TEST_CHARTS names a folder. */
  shoot(name: string): Promise<void>;
}

/** Shows the page as a host does. The test fails if the page throws or reaches for the network. */
export async function open(t: TestContext, client: Client, screen: keyof typeof screens = "desktop"): Promise<Host> {
  const tool = (await client.listTools()).tools.find(({ name }) => name === "plot");
  const [resource] = (await client.readResource({ uri: getToolUiResourceUri(tool ?? {}) ?? "" })).contents;
  assert.ok(resource && "text" in resource);

  const page = await screens[screen].newPage();
  page.setDefaultTimeout(40_000);
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url().startsWith("data:") || faults.push(request.url()));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  t.after(async () => {
    await host.shoot(t.name);
    await page.close();
    assert.deepEqual(faults, []);
  });

  const view = page.frameLocator("iframe");
  const host: Host = {
    page,
    view,
    messages: [],
    takesMessages: true,
    passesMeta: false,
    passesInput: true,
    relay: (params) => client.callTool(params),
    async send(args) {
      const result = await client.callTool({ name: "plot", arguments: args });
      const passed = host.passesMeta ? result : { content: result.content, isError: result.isError };
      if (host.passesInput) await page.evaluate((json) => window.bridge.sendToolInput(JSON.parse(json)), JSON.stringify({ arguments: args }));
      await page.evaluate((json) => window.bridge.sendToolResult(JSON.parse(json)), JSON.stringify(passed));
      return result;
    },
    async plot(args) {
      let result: CallToolResult | undefined;
      await host.redrawn(async () => {
        result = await host.send(args);
        assert.ok(!result.isError, JSON.stringify(result.content));
      });
      assert.ok(result);
      return result;
    },
    async redrawn(action) {
      await view.locator("#scene").evaluate((svg) => svg.firstElementChild?.classList.add("old"));
      await action();
      await view.locator("#view[aria-busy=false] #scene > :first-child:not(.old)").waitFor({ state: "attached" });
      // The host gives the frame its new height a moment later.
      await page.frames()[1]?.waitForFunction(() => Math.abs(document.documentElement.offsetHeight - innerHeight) < 2);
    },
    async shoot(name) {
      const folder = process.env.MCP_STRAVA_TEST_CHARTS;
      if (folder) await page.locator("iframe").screenshot({ path: join(folder, `view_${name.replace(/\W+/g, "-")}.png`) });
    },
  };
  await page.exposeFunction("callTool", (params: CallToolRequest["params"]) => host.relay(params));
  await page.exposeFunction("say", (text: string) => host.takesMessages && host.messages.push(text) > 0);
  await page.addScriptTag({ content: hostScript });
  await page.evaluate((html) => window.mount(html), resource.text);
  return host;
}
