// Connects the page to its host. It asks the server for the chart that plot drew,
// laid out at the page's own width. One that cannot be fetched is shown as its image.
import type { CallToolResult } from "@modelcontextprotocol/client";
import {
  App,
  applyDocumentTheme,
  applyHostStyleVariables,
  type McpUiHostContext,
} from "@modelcontextprotocol/ext-apps";
import { Chart } from "./chart";
import { showControls } from "./controls";
import { append, byId, offer } from "./dom";
import { type Ask, type Frame, frameKey, type Request, requestKey } from "./frame";

/** A chart is scaled to a width within this share of its own, and laid out again for any other. */
const stretch = 0.04;
/** How long the width must rest before that, in milliseconds. */
const settle = 150;

const app = new App({ name: "mcp-strava", version: "1" });
const chart = new Chart(change, offerAsk);

/** The arguments of plot, once the host has told them. */
let input: Record<string, unknown> | undefined;
/** The result of plot, while it waits for them. */
let waiting: CallToolResult | undefined;
/** What is on show, or on its way there. */
let wanted: { request: Request; width: number } | undefined;
let shown: typeof wanted;

function textOf(result: CallToolResult): string {
  return result.content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
}

/** Shows what went wrong, without the calls that are meant for the model. */
function complain(cause: unknown, retry?: () => void): void {
  const text = cause instanceof Error ? cause.message : String(cause);
  byId("cause").textContent = text.replace(/^❌ |\nTry: .*/g, "");
  byId("loading").hidden = true;
  byId("problem").hidden = false;
  byId("retry").hidden = !retry;
  byId("retry").onclick = retry ?? null;
}

async function load(request: Request): Promise<void> {
  const mine = { request, width: byId("page").clientWidth };
  wanted = mine;
  byId("view").ariaBusy = "true";
  try {
    const result = await app.callServerTool({ name: "plot_data", arguments: { ...request, width: mine.width } });
    if (wanted !== mine) return; // a slower, older answer is dropped
    const frame = result._meta?.[frameKey] as Frame | undefined;
    if (!frame) throw new Error(result.isError ? textOf(result) : "This host did not pass on the chart's data.");
    mine.request = { ...request, id: frame.id };
    shown = mine;
    show(frame);
    fitWidth();
  } catch (error) {
    if (wanted !== mine) return;
    wanted = shown;
    byId("picture").hidden = shown !== undefined || !byId("picture").hasAttribute("src");
    complain(error, () => void load(request));
  }
  if (wanted === shown) byId("view").ariaBusy = "false";
}

function change(to: Partial<Request>): void {
  if (wanted) void load({ ...wanted.request, ...to });
}

function fitWidth(): void {
  const width = byId("page").clientWidth;
  if (wanted && width > 0 && Math.abs(width - wanted.width) > stretch * width) change({});
}

function show(frame: Frame): void {
  for (const id of ["loading", "problem", "picture"]) byId(id).hidden = true;
  byId("view").hidden = false;
  for (const id of ["title", "subtitle", "detail", "caption"] as const) byId(id).textContent = frame[id];
  byId("hint").hidden = frame.zoom === null;
  byId("warnings").replaceChildren();
  for (const warning of frame.warnings) append(byId("warnings"), "li", warning);
  showControls(frame.zoom, change);
  offerAsk(byId("ask"), frame.ask);
  chart.draw(frame.scene);
}

function offerAsk(button: HTMLElement, ask: Ask): void {
  button.textContent = `Ask about ${ask.about}`;
  button.title = ask.question;
  offer(button, true, () => void send(button, ask));
}

async function send(button: HTMLElement, ask: Ask): Promise<void> {
  offer(button, false, () => {});
  const sent = app.sendMessage({ role: "user", content: [{ type: "text", text: ask.question }] });
  const { isError } = await sent.catch(() => ({ isError: true }));
  if (isError) complain(`The host did not take the message. You can paste it yourself:\n${ask.question}`);
  if (button.title !== ask.question) return; // the chart has moved on
  if (isError) offerAsk(button, ask);
  else button.textContent = "Sent";
}

/**
 * Returns what to ask the server for. Some hosts strip _meta from a result, so the arguments
 * of plot serve as well. "latest" may have moved on since, so the id is taken from the caption.
 */
function requestFor(result: CallToolResult): Request | undefined {
  const given = result._meta?.[requestKey] as Request | undefined;
  if (given || !input) return given;
  const id = /^Figures: \w+ \{"ids?":\[?"([\w-]+)"/m.exec(textOf(result))?.[1];
  return { plot: JSON.stringify(input), id: id ?? "" };
}

function receive(result: CallToolResult): void {
  if (result.isError) {
    complain(textOf(result) || "There is no chart.");
    return;
  }
  const image = result.content.find((part) => part.type === "image");
  const picture = byId<HTMLImageElement>("picture");
  if (image) {
    picture.src = `data:image/png;base64,${image.data}`;
    picture.alt = textOf(result);
  }
  const request = requestFor(result);
  waiting = request ? undefined : result;
  if (request) {
    void load(request);
  } else if (image) {
    picture.hidden = false;
    byId("loading").hidden = true;
  } else {
    complain(textOf(result) || "There is no chart.");
  }
}

function follow(context: McpUiHostContext | undefined): void {
  if (context?.styles?.variables) applyHostStyleVariables(context.styles.variables);
  if (context?.theme && context.theme !== document.documentElement.dataset.theme) {
    applyDocumentTheme(context.theme);
    chart.draw();
  }
}

let resizing: ReturnType<typeof setTimeout> | undefined;
new ResizeObserver(() => {
  clearTimeout(resizing);
  resizing = setTimeout(fitWidth, settle);
}).observe(byId("page"));

applyDocumentTheme(matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
app.addEventListener("toolinput", (params) => {
  input = params.arguments ?? {};
  if (waiting) receive(waiting);
});
app.addEventListener("toolresult", receive);
app.addEventListener("toolcancelled", () => complain("The chart was cancelled."));
app.addEventListener("hostcontextchanged", follow);
app.connect().then(
  () => follow(app.getHostContext()),
  (error: unknown) => complain(error),
);
