// The browser's half of a host: the official bridge, and the page in a sandbox.
import type { CallToolRequest, CallToolResult } from "@modelcontextprotocol/client";
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

declare global {
  interface Window {
    bridge: AppBridge;
    mount(html: string): Promise<void>;
    /** These two are the test's own functions. */
    callTool(params: CallToolRequest["params"]): Promise<CallToolResult>;
    say(text: string): Promise<boolean>;
  }
}

// The policy that the MCP Apps specification gives a page that declares no domains.
const policy = "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; connect-src 'none'";

window.mount = async (html) => {
  const frame = document.createElement("iframe");
  frame.sandbox.add("allow-scripts");
  frame.style.cssText = "display: block; width: 100%; border: 0";
  document.body.style.margin = "0";
  document.body.append(frame);
  const view = frame.contentWindow as Window;

  const bridge = new AppBridge(null, { name: "test", version: "1" }, { serverTools: {}, message: { text: {} } }, { hostContext: { theme: "light" } });
  window.bridge = bridge;
  bridge.oncalltool = (params) => window.callTool(params);
  bridge.onmessage = async ({ content }) => ({ isError: !(await window.say(content.map((c) => (c.type === "text" ? c.text : "")).join(""))) });
  bridge.addEventListener("sizechange", ({ height }) => (frame.style.height = `${height}px`));
  const ready = new Promise((resolve) => bridge.addEventListener("initialized", resolve));
  await bridge.connect(new PostMessageTransport(view, view));
  frame.srcdoc = html.replace("<head>", `<head><meta http-equiv="Content-Security-Policy" content="${policy}">`);
  await ready;
};
