// A gateway in front of a chat API in OpenAI's shape. It hides the personal data in a conversation, asks the model, and
// puts the values back into the reply. It stores nothing, and the caller's own key goes on to the model's provider.

import { type Mapping, Restorer, restore } from "spanlet";
import type { ModelsService } from "spanlet/edge";

interface Env {
  /** A Spanlet worker that serves pii-en. */
  readonly NLP: ModelsService;
  readonly LLM_URL: string;
}

interface Chat {
  readonly messages: { readonly role: string; readonly content: string }[];
  readonly stream?: boolean;
}

/** Any other field, such as `tools` or `user`, could carry text past the gateway. */
const FIELDS = ["model", "messages", "stream", "temperature", "top_p", "max_tokens", "max_completion_tokens", "seed"];

const INSTRUCTION = "Text such as [PER_1] stands for a private value. Use it as that value, and copy it exactly.";

function isPlainChat(body: Chat | null): body is Chat {
  const isText = (message: Chat["messages"][number]): boolean =>
    typeof message?.content === "string" && Object.keys(message).length === 2 && /^[a-z]+$/.test(message.role);
  return (
    Array.isArray(body?.messages) &&
    body.messages.every(isText) &&
    Object.keys(body).every((key) => FIELDS.includes(key))
  );
}

/** Restores the text in server-sent events. A placeholder is several tokens, so it is usually cut across events. */
function restoredEvents(mapping: Mapping): TransformStream<string, string> {
  const restorer = new Restorer(mapping);
  let unfinished = "";
  function restored(line: string): string {
    if (!/^data: ?\{/.test(line)) return line;
    const event = JSON.parse(line.slice("data:".length));
    const choice = event.choices?.[0];
    if (!choice) return line;
    const content = restorer.push(choice.delta?.content ?? "") + (choice.finish_reason ? restorer.flush() : "");
    choice.delta = { ...choice.delta, content };
    return `data: ${JSON.stringify(event)}`;
  }
  return new TransformStream({
    transform(piece, controller) {
      const lines = (unfinished + piece).split("\n");
      unfinished = lines.pop() as string;
      for (const line of lines) controller.enqueue(`${restored(line)}\n`);
    },
    flush: (controller) => controller.enqueue(restored(unfinished)),
  });
}

export default {
  async fetch(request: Request, env: Env): Promise<Response> {
    const chat: Chat | null = await request.json().catch(() => null);
    if (!isPlainChat(chat)) {
      const message = `Send messages that have only a role and a string, and no fields but: ${FIELDS.join(", ")}.`;
      return Response.json({ error: { message } }, { status: 400 });
    }

    // If this fails, so does the request: nothing goes out unredacted.
    const texts = chat.messages.map(({ content }) => content);
    const hidden = await env.NLP.predict("pii-en", { texts, redact: true, placeholders: "numbered" });
    const { results, mapping } = hidden as { results: { redacted: string }[]; mapping: Mapping };
    const messages = chat.messages.map(({ role }, i) => ({ role, content: results[i].redacted }));

    const reply = await fetch(env.LLM_URL, {
      method: "POST",
      headers: { "Content-Type": "application/json", Authorization: request.headers.get("Authorization") ?? "" },
      body: JSON.stringify({ ...chat, messages: [{ role: "system", content: INSTRUCTION }, ...messages] }),
    });
    if (!reply.ok || !reply.body) return reply;

    if (chat.stream) {
      const events = reply.body.pipeThrough(new TextDecoderStream()).pipeThrough(restoredEvents(mapping));
      const headers = { "Content-Type": "text/event-stream" };
      return new Response(events.pipeThrough(new TextEncoderStream()), { headers });
    }
    const completion = await reply.json();
    for (const { message } of completion.choices) message.content &&= restore(message.content, mapping);
    return Response.json(completion);
  },
};
