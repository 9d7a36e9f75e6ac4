// An MCP server with one tool, which takes 1.5 s to start.
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";

await setTimeout(1500);
for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  const result =
    method === "initialize"
      ? { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "slow", version: "1" } }
      : { tools: [{ name: "look_up", description: "Looks something up.", inputSchema: { type: "object" } }] };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
}
