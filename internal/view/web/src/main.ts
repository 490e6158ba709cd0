// Connects the page to its host. A plot of streams becomes interactive; any
// other chart, and any that cannot be fetched, is shown as the image it came as.
import type { CallToolResult } from "@modelcontextprotocol/client";
import { App, applyDocumentTheme, applyHostStyleVariables, type McpUiHostContext } from "@modelcontextprotocol/ext-apps";
import { byId } from "./dom";
import { around, type Frame, frameKey, type Request, requestKey, type Span } from "./frame";
import { Plots } from "./plots";

const app = new App({ name: "mcp-strava", version: "1" });
const plots = new Plots((span) => zoom(span));
const askLabel = byId("ask").textContent;

/** What is on show, and the number of the newest request: a slower, older answer is dropped. */
let shown: Request | undefined;
let newest = 0;

function textOf(result: CallToolResult): string {
  return result.content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
}

/** Shows what went wrong, without the calls that are meant for the model. */
function complain(cause: unknown, retry?: () => void): void {
  byId("cause").textContent = (cause instanceof Error ? cause.message : String(cause)).replace(/^❌ |\nTry: .*/g, "");
  byId("loading").hidden = true;
  byId("problem").hidden = false;
  byId("retry").hidden = !retry;
  byId("retry").onclick = retry ?? null;
}

async function load(request: Request): Promise<void> {
  const number = ++newest;
  byId("view").ariaBusy = "true";
  try {
    const result = await app.callServerTool({ name: "plot_data", arguments: { ...request } });
    if (number !== newest) return;
    const frame = result._meta?.[frameKey] as Frame | undefined;
    if (!frame) throw new Error(result.isError ? textOf(result) : "This host did not pass on the chart's data.");
    shown = request;
    show(frame);
  } catch (error) {
    if (number !== newest) return;
    byId("picture").hidden = shown !== undefined || !byId("picture").hasAttribute("src");
    complain(error, () => void load(request));
  }
  byId("view").ariaBusy = "false";
}

function zoom({ first, last }: Span): void {
  if (shown) void load({ ...shown, first, last });
}

function offer(id: string, enabled: boolean, action: () => void): void {
  const button = byId<HTMLButtonElement>(id);
  button.disabled = !enabled;
  button.onclick = action;
}

function show(frame: Frame): void {
  for (const id of ["loading", "problem", "picture"]) byId(id).hidden = true;
  byId("view").hidden = false;
  for (const id of ["title", "subtitle", "range", "detail"] as const) byId(id).textContent = frame[id];

  for (const over of ["time", "distance"] as const) {
    offer(over, frame[over] !== null, () => shown && void load({ ...shown, over }));
    byId(over).ariaPressed = String(frame.over === over);
  }
  const steps = frame.last - frame.first;
  const middle = (frame.first + frame.last) / 2;
  const end = frame.samples - 1;
  offer("earlier", frame.first > 0, () => zoom(around(frame, middle - Math.ceil(steps / 2), steps)));
  offer("later", frame.last < end, () => zoom(around(frame, middle + Math.ceil(steps / 2), steps)));
  offer("in", steps > 1, () => zoom(around(frame, middle, Math.floor(steps / 2))));
  offer("out", steps < end, () => zoom(around(frame, middle, steps * 2)));
  offer("whole", steps < end, () => zoom({ first: 0, last: end }));
  offer("ask", true, () => void ask(frame.question));
  byId("ask").textContent = askLabel;
  plots.draw(frame);
}

async function ask(question: string): Promise<void> {
  const button = byId<HTMLButtonElement>("ask");
  button.disabled = true;
  const result = await app.sendMessage({ role: "user", content: [{ type: "text", text: question }] }).catch(() => ({ isError: true }));
  if (result.isError) {
    button.disabled = false;
    complain(`The host did not take the message. You can paste it yourself:\n${question}`);
  } else {
    button.textContent = "Sent";
  }
}

function receive(result: CallToolResult): void {
  const image = result.content.find((part) => part.type === "image");
  const request = result._meta?.[requestKey] as Request | undefined;
  const picture = byId<HTMLImageElement>("picture");
  if (image) {
    picture.src = `data:image/png;base64,${image.data}`;
    picture.alt = textOf(result);
  }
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
  if (context?.theme) applyDocumentTheme(context.theme);
  if (context?.styles?.variables) applyHostStyleVariables(context.styles.variables);
  plots.draw();
}

applyDocumentTheme(matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
app.addEventListener("toolresult", receive);
app.addEventListener("toolcancelled", () => complain("The chart was cancelled."));
app.addEventListener("hostcontextchanged", follow);
app.connect().then(() => follow(app.getHostContext()), (error: unknown) => complain(error));
