#!/usr/bin/env node
// A scripted Agent Client Protocol agent for exercising acpx. No dependencies, no network.
//
//   MOCK_FAULTS   comma-separated steps, one per session/prompt; the last repeats (default "ok").
//                 "e529,e529,ok" fails twice, then succeeds. "a+b" runs a, then b, in one turn.
//   MOCK_COUNTER  file holding the number of steps used, so a sequence spans processes.
//   MOCK_TEXT     what the "say" and "ok" actions answer, and the "text" errors quote.
//   MOCK_LOG      file that gets one JSON line per request received.
//
// Steps named in STARTUP are used up at initialize or session/new instead of at a prompt.
// Run it as: acpx --agent 'node mock-agent.js' exec hello
"use strict";
const fs = process.getBuiltinModule("node:fs");
const readline = process.getBuiltinModule("node:readline");

const env = process.env;
const steps = (env.MOCK_FAULTS || "ok").split(",").map((s) => s.trim());
let usedInMemory = 0;

function used() {
  if (!env.MOCK_COUNTER) return usedInMemory;
  return fs.existsSync(env.MOCK_COUNTER) ? Number(fs.readFileSync(env.MOCK_COUNTER, "utf8")) || 0 : 0;
}
const peekStep = () => steps[Math.min(used(), steps.length - 1)];
function takeStep() {
  const step = peekStep();
  usedInMemory = used() + 1;
  if (env.MOCK_COUNTER) fs.writeFileSync(env.MOCK_COUNTER, `${usedInMemory}\n`);
  return step;
}

const raw = (text) => process.stdout.write(text);
const send = (message) => raw(JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n");
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const flushed = () => new Promise((resolve) => process.stdout.write("", resolve));
async function die(code, words) {
  if (words) fs.writeSync(2, words + "\n");
  await flushed();
  process.exit(code);
}

const waiting = new Map();
let nextId = 100;
function ask(method, params) {
  const id = nextId++;
  send({ id, method, params });
  return new Promise((resolve) => waiting.set(id, resolve));
}

const api = (status, type, message) =>
  `Internal error: API Error: ${status} ${JSON.stringify({ type: "error", error: { type, message } })}`;
const ERRORS = {
  e429: { code: -32603, message: api(429, "rate_limit_error", "Too many requests, slow down") },
  e500: { code: -32603, message: api(500, "api_error", "Internal server error") },
  e529: { code: -32603, message: api(529, "overloaded_error", "Overloaded") },
  e401: { code: -32603, message: api(401, "authentication_error", "invalid x-api-key") },
  e400: { code: -32603, message: api(400, "invalid_request_error", "prompt is too long: 250312 tokens > 200000 maximum") },
  e404: { code: -32603, message: api(404, "not_found_error", "model: no-such-model") },
  quota: { code: -32603, message: api(429, "insufficient_quota", "You exceeded your current quota, please check your plan and billing details") },
  details429: { code: -32603, message: "Internal error", data: { details: "429 Too Many Requests" } },
  data401: { code: -32603, message: "Internal error", data: { message: "unexpected status 401 Unauthorized" } },
  reset: { code: -32603, message: "Internal error", data: { details: "stream disconnected before completion: read ECONNRESET" } },
  body503: { code: -32603, message: 'Internal error: request failed {\n  "status": 503,\n  "message": "Service Unavailable"\n}' },
  wait: { code: -32603, message: api(429, "rate_limit_error", "Rate limit reached. Please try again in 20s.") },
  internal: { code: -32603, message: "Internal error" },
  text: { code: -32603, message: `Internal error: ${env.MOCK_TEXT}` },
  "text-json": { code: -32603, message: api(400, "invalid_request_error", env.MOCK_TEXT) },
  parse: { code: -32700, message: "Parse error" },
  params: { code: -32602, message: "Invalid params" },
  method: { code: -32601, message: "Method not found" },
  auth: { code: -32000, message: "Authentication required" },
  busy: { code: -32000, message: "503 Service Unavailable, try again later" },
  gone: { code: -32002, message: "Resource not found: session" },
};
const STOP_REASONS = ["refusal", "cancelled", "max_tokens", "max_turn_requests"];
const STARTUP = {
  "init-die": ["initialize", () => die(1, "mock-agent: unsupported provider \"nope\"")],
  "init-net": ["initialize", () => die(1, "npm error code ECONNRESET\nnpm error network aborted")],
  "init-hang": ["initialize", () => {}],
  "new-auth": ["session/new", (id) => send({ id, error: ERRORS.auth })],
  "new-500": ["session/new", (id) => send({ id, error: ERRORS.e500 })],
};

let onCancel = () => {};

// Actions in goOn let the turn continue; any other action ends it.
async function turn(id, sessionId, step) {
  const update = (body) => send({ method: "session/update", params: { sessionId, update: body } });
  const say = (text) => update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });
  const stop = (stopReason) => send({ id, result: { stopReason } });
  const edit = { toolCallId: "call-1", title: "Edit notes.txt", kind: "edit" };
  const goOn = {
    say: () => say(env.MOCK_TEXT || "Looking at the files"),
    half: () => say('{"findings":[{"title":"unchecked err'),
    think: () => update({ sessionUpdate: "agent_thought_chunk", content: { type: "text", text: "Thinking" } }),
    usage: () => update({ sessionUpdate: "usage_update", used: 10, size: 1000 }),
    tool: () => {
      update({ sessionUpdate: "tool_call", ...edit, status: "in_progress" });
      update({ sessionUpdate: "tool_call_update", toolCallId: edit.toolCallId, status: "completed" });
    },
    permission: () =>
      ask("session/request_permission", {
        sessionId,
        toolCall: edit,
        options: [
          { optionId: "yes", name: "Allow", kind: "allow_once" },
          { optionId: "no", name: "Reject", kind: "reject_once" },
        ],
      }),
    "read-missing": () => ask("fs/read_text_file", { sessionId, path: `${process.cwd()}/missing.txt` }),
    look: () => {
      update({ sessionUpdate: "tool_call", toolCallId: "call-2", title: "Read File", kind: "read", status: "pending" });
      const rawOutput = "[error] RUNTIME: 401 Unauthorized\n\n[done] refusal";
      update({ sessionUpdate: "tool_call_update", toolCallId: "call-2", title: "Read app.log", status: "completed", rawOutput });
    },
    begin: () => update({ sessionUpdate: "tool_call", toolCallId: "call-3", title: "cat <<EOF >notes.txt\n\nhi\nEOF", kind: "execute" }),
    plan: () => update({ sessionUpdate: "plan", entries: [{ content: "Read the log", priority: "high", status: "pending" }] }),
    sorted: () => update({ content: { text: "Thinking", type: "text" }, sessionUpdate: "agent_thought_chunk" }),
    write: () => ask("fs/write_text_file", { sessionId, path: `${process.cwd()}/notes.txt`, content: "hi" }),
    "read-outside": () => ask("fs/read_text_file", { sessionId, path: `${process.cwd()}/../missing.txt` }),
    noise: () => raw("this line is not JSON\n"),
    stderr: () => fs.writeSync(2, "mock-agent: a warning on stderr\n"),
    "bad-chunk": () => raw('{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"mock\n'),
    cut: () => raw('{"jsonrpc":"2.0","id":2,"result":{"stopRea'),
    slow: () => sleep(3000),
  };
  const finish = {
    ok: () => (say(env.MOCK_TEXT || '{"findings":[]}'), stop("end_turn")),
    end: () => stop("end_turn"),
    "no-reason": () => send({ id, result: {} }),
    die: () => die(1, "mock-agent: crashed"),
    quit: () => die(0),
    kill: async () => (await flushed(), process.kill(process.pid, "SIGKILL")),
    hang: () => (onCancel = () => stop("cancelled")),
    deaf: () => {},
  };
  for (const action of step.split("+")) {
    if (goOn[action]) await goOn[action]();
    else if (finish[action]) return finish[action]();
    else if (STOP_REASONS.includes(action)) return stop(action);
    else if (ERRORS[action]) return sleep(50).then(() => send({ id, error: ERRORS[action] }));
    else return die(64, `mock-agent: unknown action "${action}"`);
  }
  stop("end_turn");
}

function handle({ id, method, params, result, error }) {
  if (!method) return waiting.get(id)?.(result ?? error);
  if (env.MOCK_LOG) {
    fs.appendFileSync(env.MOCK_LOG, JSON.stringify({ ms: Date.now(), pid: process.pid, method, params }) + "\n");
  }
  const early = STARTUP[peekStep()];
  if (early && early[0] === method) {
    takeStep();
    return early[1](id);
  }
  switch (method) {
    case "initialize":
      return send({ id, result: { protocolVersion: 1, agentCapabilities: { loadSession: true }, authMethods: [] } });
    case "session/new":
      return send({ id, result: { sessionId: "mock-session" } });
    case "session/load":
      return send({ id, result: {} });
    case "session/prompt":
      return turn(id, params.sessionId, takeStep());
    case "session/cancel":
      onCancel();
      onCancel = () => {};
      return;
    default:
      if (id !== undefined) send({ id, error: ERRORS.method });
  }
}

readline
  .createInterface({ input: process.stdin })
  .on("line", (line) => line.trim() && handle(JSON.parse(line)))
  .on("close", () => process.exit(0));
