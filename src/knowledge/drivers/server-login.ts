// Holds a login to `channel_binding` and `require_auth`. pg itself answers whatever a server asks for.
import type pg from "pg";
import type { ConnectionSecurity, LoginMethod } from "./server-security.ts";

interface Message {
  name: string;
  mechanisms?: string[];
}

/** By the names that pg gives the server's messages. */
const METHOD_ASKED_BY: Partial<Record<string, LoginMethod>> = {
  authenticationCleartextPassword: "password",
  authenticationMD5Password: "md5",
  authenticationSASL: "scram-sha-256",
};

export class LoginRefused extends Error {}

/** It sees each message before pg's client does, so a password is never sent in a way that is ruled out. */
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
    // A server may also end the login early, or ask for none.
    if (name === "readyForQuery") {
      connection.off("message", watch);
      return objectionTo(finished, finished === "scram-sha-256");
    }
    // With this message the server proves that it knows the password too. pg checks the proof.
    if (name === "authenticationSASLFinal") finished = "scram-sha-256";
    const asked = METHOD_ASKED_BY[name];
    if (asked && asked !== "scram-sha-256") finished = asked;
    return asked && objectionTo(asked, usesTls && mechanisms.includes("SCRAM-SHA-256-PLUS"));
  }

  function watch(message: Message): void {
    const objection = objectionToMessage(message);
    if (!objection) return;
    // Or the client would still act on this message, and on any that came with it.
    for (const name of [...Object.keys(METHOD_ASKED_BY), "readyForQuery"])
      connection.removeAllListeners(name);
    connection.emit("error", new LoginRefused(objection));
  }

  connection.on("message", watch);
}
