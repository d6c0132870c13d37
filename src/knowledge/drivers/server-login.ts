// Enforces the parameters `channel_binding` and `require_auth` during a login. The `pg` package does not: it
// answers whichever kind of authentication the server asks for.
import type pg from "pg";
import type { ConnectionSecurity, LoginMethod } from "./server-security.ts";

interface Message {
  name: string;
  mechanisms?: string[];
}

/** The keys are the names that `pg` gives to the server's messages. */
const METHOD_ASKED_BY: Partial<Record<string, LoginMethod>> = {
  authenticationCleartextPassword: "password",
  authenticationMD5Password: "md5",
  authenticationSASL: "scram-sha-256",
};

export class LoginRefused extends Error {}

/**
 * Aborts a login that the parameters rule out. Its listener sees each message before the client of `pg` does,
 * so the password is never sent by a forbidden method.
 */
export function guardLogin(
  connection: pg.Connection,
  { channelBinding, loginMethods }: ConnectionSecurity,
  usesTls: boolean,
): void {
  const mustBind = channelBinding === "require";
  let finished: LoginMethod = "none";

  function objectionTo(method: LoginMethod, isBound: boolean): string | undefined {
    if (mustBind && !isBound)
      return "channel_binding=require needs a SCRAM login over TLS, which it does not offer";
    return loginMethods.includes(method) ? undefined : `require_auth rules out its kind of login (${method})`;
  }

  function objectionToMessage({ name, mechanisms = [] }: Message): string | undefined {
    // The result is checked too, because a server may end the login early or ask for no authentication at
    // all.
    if (name === "readyForQuery") {
      connection.off("message", watch);
      return objectionTo(finished, finished === "scram-sha-256");
    }
    // With this message the server proves that it knows the password too. `pg` checks the proof.
    if (name === "authenticationSASLFinal") finished = "scram-sha-256";
    const asked = METHOD_ASKED_BY[name];
    if (asked && asked !== "scram-sha-256") finished = asked;
    return asked && objectionTo(asked, usesTls && mechanisms.includes("SCRAM-SHA-256-PLUS"));
  }

  function watch(message: Message): void {
    const objection = objectionToMessage(message);
    if (!objection) return;
    // Without this, the client of `pg` would still act on this message and on any that arrived with it.
    for (const name of [...Object.keys(METHOD_ASKED_BY), "readyForQuery"])
      connection.removeAllListeners(name);
    connection.emit("error", new LoginRefused(objection));
  }

  connection.on("message", watch);
}
