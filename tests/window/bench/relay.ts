import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";

/** Stands between the CLI and the scripted model, and notes when each numbered mark, such as §12;, passes. */
export async function startRelay(model: string) {
  const sentAt: number[] = [];
  const server = createServer((incoming, outgoing) => {
    const onward = request(model + incoming.url, { method: incoming.method, headers: incoming.headers }, (reply) => {
      outgoing.writeHead(reply.statusCode ?? 502, reply.headers);
      let tail = "";
      reply.setEncoding("utf8").on("data", (events: string) => {
        tail = tail.slice(-10) + [...events.matchAll(/"text":"((?:[^"\\]|\\.)*)"/g)].map(([, text]) => text).join("");
        for (const [, number] of tail.matchAll(/§(\d+);/g)) sentAt[Number(number)] ??= Date.now();
      });
      reply.on("error", () => outgoing.destroy()).pipe(outgoing);
    });
    incoming.pipe(onward.on("error", () => outgoing.destroy()));
    outgoing.on("close", () => onward.destroy());
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, sentAt, close: () => server.close() };
}
