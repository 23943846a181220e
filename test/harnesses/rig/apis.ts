// The streaming formats of four model APIs. `say` and `call` give the events of one reply.
import { randomUUID } from "node:crypto";

const freshId = (prefix) => `${prefix}_${randomUUID().replaceAll("-", "")}`;
const data = (value) => `data: ${JSON.stringify(value)}\n\n`;
const event = (type, fields) => `event: ${type}\n${data({ type, ...fields })}`;
const offersNoTools = (body) => !body.tools?.length;

function message(block, delta, stop_reason) {
  const start = { id: freshId("msg"), type: "message", role: "assistant", model: "scripted", content: [] };
  return [
    event("message_start", { message: { ...start, stop_reason: null, usage: { input_tokens: 10, output_tokens: 1 } } }),
    event("content_block_start", { index: 0, content_block: block }),
    event("content_block_delta", { index: 0, delta }),
    event("content_block_stop", { index: 0 }),
    event("message_delta", { delta: { stop_reason }, usage: { output_tokens: 5 } }),
    event("message_stop"),
  ];
}

export const anthropicMessages = {
  endpoint: /\/v1\/messages(\?|$)/,
  isSideRequest: offersNoTools,
  say: (text) => message({ type: "text", text: "" }, { type: "text_delta", text }, "end_turn"),
  call: ({ name, input }) =>
    message(
      { type: "tool_use", id: freshId("toolu"), name, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(input) },
      "tool_use",
    ),
};

function response(item) {
  const id = freshId("resp");
  return [
    event("response.created", { response: { id } }),
    event("response.output_item.done", { item }),
    event("response.completed", { response: { id, usage: { input_tokens: 10, output_tokens: 5, total_tokens: 15 } } }),
  ];
}

export const openaiResponses = {
  endpoint: /\/v1\/responses$/,
  // Codex offers its tools even when it asks for a title.
  isSideRequest: (_body, headers) => /"thread_source":"thread_title"/.test(headers["x-codex-turn-metadata"]),
  say: (text) =>
    response({ type: "message", role: "assistant", id: freshId("msg"), content: [{ type: "output_text", text }] }),
  call: ({ input, ...tool }) =>
    typeof input === "string"
      ? response({ type: "custom_tool_call", call_id: freshId("call"), ...tool, input })
      : response({ type: "function_call", call_id: freshId("call"), ...tool, arguments: JSON.stringify(input) }),
};

function completion(delta, finish_reason) {
  const chunk = { id: freshId("chatcmpl"), object: "chat.completion.chunk", created: 0, model: "scripted" };
  const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 };
  return [
    data({ ...chunk, choices: [{ index: 0, delta: { role: "assistant", ...delta }, finish_reason: null }] }),
    data({ ...chunk, choices: [{ index: 0, delta: {}, finish_reason }], usage }),
    "data: [DONE]\n\n",
  ];
}

export const openaiChat = {
  endpoint: /\/v1\/chat\/completions$/,
  isSideRequest: offersNoTools,
  say: (content) => completion({ content }, "stop"),
  call({ name, input }) {
    const called = { name, arguments: JSON.stringify(input) };
    return completion(
      { tool_calls: [{ index: 0, id: freshId("call"), type: "function", function: called }] },
      "tool_calls",
    );
  },
};

function candidate(part) {
  const usageMetadata = { promptTokenCount: 10, candidatesTokenCount: 5, totalTokenCount: 15 };
  return [data({ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }], usageMetadata })];
}

export const geminiContent = {
  endpoint: /:streamGenerateContent/,
  isSideRequest: offersNoTools,
  say: (text) => candidate({ text }),
  call: ({ name, input }) => candidate({ functionCall: { name, args: input } }),
};
