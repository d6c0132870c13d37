import * as z from "zod/mini";
import { PATH_CHARS_MAX } from "../../core/limits.ts";
import { count, flag, list, text } from "../../core/operations/fields.ts";
import { parseServiceUrl, SERVICE_URL_FORM } from "../../core/settings/knowledge-location.ts";
import { SERVICE } from "../limits.ts";

const PORT_MAX = 65_535;
const RATE_MAX = 10_000_000;
const ADDRESSES_MAX = 20;

const publicUrl = text("An address under which clients reach it. May be repeated", PATH_CHARS_MAX).check(
  z.refine((url) => parseServiceUrl(url) !== undefined, `must be ${SERVICE_URL_FORM}`),
);

export const portField = (usual: number) =>
  z.optional(count(`The port, or 0 for a free one (default: ${usual})`, 0, PORT_MAX));

export const serveOptions = z
  .object({
    port: portField(SERVICE.port),
    listen: z.optional(text("The address to listen on (default: 127.0.0.1)", PATH_CHARS_MAX)),
    public_url: z.optional(list(publicUrl, ADDRESSES_MAX)),
    tls_cert: z.optional(text("Its own certificate, as a PEM file", PATH_CHARS_MAX)),
    tls_key: z.optional(text("The key to that", PATH_CHARS_MAX)),
    behind_proxy: flag("A proxy in front of it does the TLS"),
    rate: z.optional(
      count(`Requests a minute for each token (default: ${SERVICE.requestsPerMinute})`, 1, RATE_MAX),
    ),
  })
  .check(
    z.refine(
      (options) => !options.tls_cert === !options.tls_key,
      "needs both --tls-cert and --tls-key, or neither",
    ),
  );

export type ServeOptions = z.output<typeof serveOptions>;
