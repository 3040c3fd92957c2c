// Seams as a Pi extension.
import { randomUUID } from "node:crypto";
import { Relay, withSeams } from "./relay.js";

/** @import { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent" */

/** @param {string} content */
const message = (content, display = false) => ({ customType: "seams", content, display });

/** @param {ExtensionAPI} pi */
export default function seams(pi) {
  const relay = new Relay();
  /** @type {Map<string, { began: number, forModel?: string }>} */
  const calls = new Map();
  let turn = "";
  let continued = false;
  process.env.PATH = withSeams(process.env.PATH);

  /**
   * @param {object} event
   * @param {ExtensionContext} ctx
   */
  async function send(event, ctx) {
    const answer = await relay.send(() => {
      const session = ctx.sessionManager.getSessionId();
      return { ...event, session, cwd: ctx.cwd, hasUI: ctx.hasUI, turn, continued };
    });
    if (answer.forUser && ctx.hasUI) ctx.ui.notify(answer.forUser, "info");
    else if (answer.forUser) console.error(answer.forUser);
    return answer;
  }

  /**
   * @param {object} event
   * @param {ExtensionContext} ctx
   */
  async function sendAndNote(event, ctx) {
    const { forModel } = await send(event, ctx);
    if (forModel) pi.sendMessage(message(forModel), { triggerTurn: false });
  }

  pi.on("session_start", sendAndNote);
  pi.on("session_compact", ({ type }, ctx) => sendAndNote({ type }, ctx));
  pi.on("session_shutdown", sendAndNote);
  pi.on("agent_settled", (event, ctx) => (event.aborted ? sendAndNote(event, ctx) : undefined));

  pi.on("input", ({ type, text, source, streamingBehavior }, ctx) => {
    if (!streamingBehavior) [turn, continued] = [randomUUID(), false];
    return sendAndNote({ type, text, source }, ctx);
  });

  pi.on("tool_call", async (event, ctx) => {
    try {
      const { decision, reason = "", command, forModel } = await send(event, ctx);
      if (decision === "deny") return { block: true, reason };
      if (decision === "ask" && !(await ctx.ui.confirm("Seams", reason).catch(() => false))) {
        return { block: true, reason: `The user declined. ${reason}` };
      }
      if (command) Object.assign(event.input, { command });
      calls.set(event.toolCallId, { began: Date.now(), forModel });
    } catch (error) {
      console.error(relay.fault(error).forUser ?? "");
    }
    return undefined;
  });

  pi.on("tool_result", async (event, ctx) => {
    const call = calls.get(event.toolCallId);
    calls.delete(event.toolCallId);
    const seconds = call && (Date.now() - call.began) / 1000;
    const content = event.content.filter((part) => part.type === "text");
    const { forModel } = await send({ ...event, content, seconds }, ctx);
    const text = [call?.forModel, forModel].filter(Boolean).join("\n\n");
    if (!text) return undefined;
    const { structuredContent } = event;
    return { content: [...event.content, { type: "text", text }], structuredContent };
  });

  pi.on("agent_before_settle", async ({ type, outcome, entries }, ctx) => {
    const { continuation } = await send({ type, outcome }, ctx);
    if (!continuation) return undefined;
    continued = true;
    const question = message(continuation, true);
    return { entries: [...entries, { type: "custom_message", ...question }], continue: true };
  });
}
