// client.mts URL|PROGRAM [ARG...] uses the demo athlete through the official
// TypeScript client, over Streamable HTTP or stdio.
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { CallToolResultSchema } from "@modelcontextprotocol/sdk/types.js";

const [target, ...args]: string[] = process.argv.slice(2);
const client = new Client({ name: "check", version: "1" });
await client.connect(
  target.startsWith("http://")
    ? new StreamableHTTPClientTransport(new URL(target))
    : new StdioClientTransport({ command: target, args, env: { MCP_STRAVA_HOME: process.env.MCP_STRAVA_HOME ?? "" } }),
);

async function getStreams(input: Record<string, unknown>): Promise<{ text: string; failed: boolean }> {
  const result = CallToolResultSchema.parse(await client.callTool({ name: "get_streams", arguments: input }));
  const [part] = result.content;
  assert(part.type === "text");
  return { text: part.text, failed: result.isError ?? false };
}

const { tools } = await client.listTools();
assert(tools.some((tool) => tool.name === "get_streams"));
const first = await getStreams({ id: "latest", mode: "page", page: 1, max_tokens: 2000 });
const cursor = /Next: get_streams \{"cursor":"([^"]+)"/.exec(first.text)?.[1];
assert(cursor, first.text);
assert.match((await getStreams({ cursor })).text, /Page 2 of/);
assert((await getStreams({ id: "latest", keys: ["no_such_stream"] })).failed);
await client.close();
