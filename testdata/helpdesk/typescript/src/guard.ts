import type { AuthInfo } from "@modelcontextprotocol/sdk/server/auth/types.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import pino from "pino";
import { Refused } from "./errors.js";
import { type Caller, callerOf } from "./identity.js";

const log = pino();

function failure(text: string): CallToolResult {
  return { isError: true, content: [{ type: "text", text }] };
}

/** Wraps a tool in what surrounds every call. */
export function guarded<Args>(tool: string, run: (args: Args, caller: Caller) => Promise<unknown>) {
  return async (args: Args, extra: { authInfo?: AuthInfo }): Promise<CallToolResult> => {
    try {
      const caller = callerOf(extra.authInfo);
      log.info({ tool, subject: caller.subject, tenant: caller.tenant }, "call");
      return { content: [{ type: "text", text: JSON.stringify(await run(args, caller)) }] };
    } catch (error) {
      if (error instanceof Refused) return failure(error.message);
      log.error({ err: error }, "a tool failed");
      return failure("internal error");
    }
  };
}
