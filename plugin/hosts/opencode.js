// Seams as an OpenCode plugin.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Relay, root, withSeams } from "./relay.js";

/** @import { Plugin } from "@opencode-ai/plugin" */
/** @import { Answer } from "./relay.js" */

/**
 * What the relay remembers of a session. A subagent has one of its own.
 * @typedef {object} Session
 * @property {string} id
 * @property {Session} [parent]
 * @property {string} [standing] the text for every request, once the session has started
 * @property {string[]} forUser what waits for the turn's end
 * @property {object} [typed] the command that the next message comes from
 * @property {string} [turn]
 * @property {string} [agent]
 * @property {{ providerID: string, modelID: string }} [model]
 * @property {string} [lastText]
 * @property {string} [error]
 * @property {boolean} [isBusy]
 * @property {boolean} [continued]
 */

// `opencode run` exits as soon as its session is idle.
const isOneShot = process.argv.includes("run");

/** @type {Plugin} */
export const Seams = async ({ client, directory }) => {
  const relay = new Relay();
  /** @type {Map<string, Session>} */
  const sessions = new Map();
  /** @type {Map<string, { began: number, forModel?: string }>} */
  const calls = new Map();

  /**
   * @param {string} id
   * @returns {Promise<Session>}
   */
  async function find(id) {
    if (!sessions.has(id)) {
      const found = await client.session.get({ path: { id } }).catch(() => undefined);
      const parent = found?.data?.parentID ? await find(found.data.parentID) : undefined;
      if (!sessions.has(id)) sessions.set(id, { id, parent, forUser: [] });
    }
    return /** @type {Session} */ (sessions.get(id));
  }

  /** @type {(session: Session) => Session} */
  const top = (session) => (session.parent ? top(session.parent) : session);

  /** @type {(session: Session, event: object) => object} */
  const payload = (session, event) => ({
    ...event,
    session: top(session).id,
    subagent: session.parent && { id: session.id, type: session.agent },
    cwd: directory,
    turn: session.turn,
  });

  /** @type {(session: Session, event: object) => Promise<Answer>} */
  async function send(session, event) {
    const answer = await relay.send(() => payload(session, event));
    if (answer.forUser && isOneShot) console.error(answer.forUser);
    else if (answer.forUser) top(session).forUser.push(answer.forUser);
    return answer;
  }

  /** @param {Session} session */
  async function endTurn(session) {
    const { id, agent, model, lastText, error, continued } = session;
    const event = { type: "session.idle", lastText, error, continued: continued || isOneShot };
    session.isBusy = false;
    if (isOneShot && !session.parent) {
      const { forUser } = relay.sendNow(payload(session, event));
      if (forUser) console.error(forUser);
      return;
    }
    const { continuation } = await send(session, event);
    if (continuation) {
      session.continued = true;
      const parts = [{ type: /** @type {const} */ ("text"), text: continuation, synthetic: true }];
      await client.session.promptAsync({ path: { id }, body: { agent, model, parts } });
    } else if (session.forUser.length) {
      // An ignored part is shown in the conversation, and kept from the model.
      const text = session.forUser.splice(0).join("\n");
      const parts = [{ type: /** @type {const} */ ("text"), text, ignored: true }];
      await client.session.prompt({ path: { id }, body: { agent, model, parts, noReply: true } });
    }
  }

  /**
   * OpenCode would refuse a call, or drop a message, for an error in a hook.
   * @template {unknown[]} Given
   * @param {(...given: Given) => Promise<void>} hook
   * @returns {(...given: Given) => Promise<void>}
   */
  const caught =
    (hook) =>
    (...given) =>
      hook(...given).catch((error) => console.error(relay.fault(error).forUser ?? ""));

  return {
    config: caught(async (config) => {
      const added = JSON.parse(readFileSync(join(root, "hooks/config.json"), "utf8"));
      const paths = added.skills.map((/** @type {string} */ name) => join(root, "skills", name));
      const own = /** @type {{ skills?: { paths?: string[] } }} */ (config);
      own.skills = { ...own.skills, paths: [...(own.skills?.paths ?? []), ...paths] };
      config.agent = { ...added.agent, ...config.agent };
      config.command = { ...added.command, ...config.command };
    }),

    "shell.env": caught(async (_, { env }) => {
      env.PATH = withSeams(env.PATH ?? process.env.PATH);
    }),

    "command.execute.before": caught(async (typed) => {
      (await find(typed.sessionID)).typed = typed;
    }),

    "chat.message": caught(async ({ sessionID }, { message, parts }) => {
      const texts = parts.flatMap((part) => (part.type === "text" ? [part] : []));
      if (parts.length && texts.filter((part) => part.ignored).length === parts.length) return;
      const session = await find(sessionID);
      const own = texts.filter((part) => !part.synthetic);
      if (own.length && !session.isBusy) [session.turn, session.continued] = [message.id, false];
      const { typed } = session;
      const { agent, model } = message;
      Object.assign(session, { agent, model, isBusy: true, typed: null, error: "", lastText: "" });
      session.standing ??= (await send(session, { type: "session.opened" })).forModel ?? "";
      if (!own.length) return;
      const text = own.map((part) => part.text).join("\n");
      const { forModel } = await send(session, { type: "chat.message", text, typed });
      const last = own[own.length - 1];
      if (forModel) parts.push({ ...last, id: `${last.id}s`, text: forModel, synthetic: true });
      const forUser = session.forUser.splice(0).join("\n");
      if (forUser) parts.push({ ...last, id: `${last.id}u`, text: forUser, ignored: true });
    }),

    "experimental.chat.system.transform": caught(async ({ sessionID }, { system }) => {
      await relay.settled;
      const standing = sessions.get(sessionID ?? "")?.standing;
      // Some models take only one system message.
      if (standing) system.push([system.pop(), standing].filter(Boolean).join("\n\n"));
    }),

    "experimental.text.complete": caught(async ({ sessionID }, { text }) => {
      (await find(sessionID)).lastText = text;
    }),

    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      const event = { type: "tool.execute.before", tool, callID, args };
      const { decision, reason, command, forModel } = await send(await find(sessionID), event);
      if (decision) throw new Error(reason);
      if (command) args.command = command;
      calls.set(callID, { began: Date.now(), forModel });
    },

    "tool.execute.after": caught(async ({ tool, sessionID, callID, args }, result) => {
      const call = calls.get(callID);
      calls.delete(callID);
      const seconds = call && (Date.now() - call.began) / 1000;
      const { output, metadata } = result ?? {};
      const event = { type: "tool.execute.after", tool, callID, args, output, metadata, seconds };
      const { forModel } = await send(await find(sessionID), event);
      const text = [call?.forModel, forModel].filter(Boolean).join("\n\n");
      if (text && typeof output === "string") result.output = `${output}\n\n${text}`;
    }),

    event: caught(async ({ event }) => {
      const { sessionID } = /** @type {{ sessionID?: string }} */ (event.properties);
      const session = sessions.get(sessionID ?? "");
      if (!session) return;
      if (event.type === "session.error") session.error = event.properties.error?.name;
      if (event.type === "session.idle" && session.isBusy) await endTurn(session);
      if (event.type === "session.compacted" && !session.parent) {
        session.error = "";
        session.standing = (await send(session, { type: event.type })).forModel ?? "";
      }
    }),
  };
};
