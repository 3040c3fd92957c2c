// Carries a host's events to Seams' Python, and the answers back. Every rule is in the Python.
import { execFile, execFileSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/**
 * @typedef {object} Answer
 * @property {"ask" | "deny"} [decision]
 * @property {string} [reason]
 * @property {string} [command] the line to run in place of the call's own
 * @property {string} [forModel]
 * @property {string} [forUser]
 * @property {string} [continuation]
 */

// Resolved now, so that a running session keeps its bundle through an upgrade.
export const root = dirname(dirname(realpathSync(fileURLToPath(import.meta.url))));

const LAUNCH = ["-I", "-S", join(root, "hooks/launch.py"), root];
const LIMITS = /** @type {const} */ ({ timeout: 60_000, killSignal: "SIGKILL", encoding: "utf8" });

/** @param {string | undefined} path */
export function withSeams(path) {
  const others = (path ?? "").split(delimiter).filter((folder) => folder !== join(root, "bin"));
  return [join(root, "bin"), ...others].join(delimiter);
}

/** A fault never throws, because these hosts would refuse the call. The user is told once. */
export class Relay {
  /** @type {Promise<unknown>} */
  settled = Promise.resolve();
  hasFailed = false;

  /**
   * Events are answered in order, so that a skill counts for the edit beside it.
   * @param {() => object | Promise<object>} gather
   * @returns {Promise<Answer>}
   */
  send(gather) {
    const answer = this.settled
      .then(gather)
      .then(run)
      .catch((error) => this.fault(error));
    this.settled = answer;
    return answer;
  }

  /**
   * For a host that is about to exit, and waits for no promise.
   * @param {object} payload
   * @returns {Answer}
   */
  sendNow(payload) {
    try {
      const input = JSON.stringify(payload);
      return JSON.parse(execFileSync("python3", LAUNCH, { ...LIMITS, input, stdio: "pipe" }));
    } catch (error) {
      return this.fault(error);
    }
  }

  /**
   * @param {unknown} error
   * @returns {Answer}
   */
  fault(error) {
    if (this.hasFailed) return {};
    this.hasFailed = true;
    const cause = String(error instanceof Error ? error.message : error).trim().split("\n").at(-1);
    return {
      forUser:
        `Seams' hook failed (${cause?.slice(0, 300)}), so it checked nothing this time and may ` +
        "miss more. `seams doctor` has the details.",
    };
  }
}

/**
 * @param {object} payload
 * @returns {Promise<Answer>}
 */
async function run(payload) {
  const input = JSON.stringify(payload);
  /** @type {string} */
  const printed = await new Promise((resolve, reject) => {
    const child = execFile("python3", LAUNCH, LIMITS, (error, stdout, stderr) => {
      if (error?.killed) reject(new Error(`no answer in ${LIMITS.timeout / 1000} s`));
      else if (error || !stdout) reject(new Error(stderr || error?.message || "no answer"));
      else resolve(stdout);
    });
    child.stdin?.on("error", () => {}).end(input); // the callback reports why it closed
  });
  return JSON.parse(printed);
}
