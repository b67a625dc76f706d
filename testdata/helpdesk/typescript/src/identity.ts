import { InvalidTokenError } from "@modelcontextprotocol/sdk/server/auth/errors.js";
import type { OAuthTokenVerifier } from "@modelcontextprotocol/sdk/server/auth/provider.js";
import type { AuthInfo } from "@modelcontextprotocol/sdk/server/auth/types.js";
import * as jose from "jose";
import { config } from "./config.js";
import { Refused } from "./errors.js";

export interface Caller {
  subject: string;
  tenant: string;
  scopes: string[];
}

export class JwtVerifier implements OAuthTokenVerifier {
  private readonly keys = jose.createRemoteJWKSet(new URL("/.well-known/jwks.json", config.issuer));

  async verifyAccessToken(token: string): Promise<AuthInfo> {
    try {
      const { payload } = await jose.jwtVerify(token, this.keys, {
        algorithms: ["RS256"],
        audience: config.publicUrl,
        issuer: config.issuer,
        requiredClaims: ["exp", "sub", "tenant"],
      });
      return {
        token,
        clientId: String(payload.sub),
        scopes: String(payload.scope ?? "").split(" "),
        expiresAt: payload.exp,
        extra: { tenant: payload.tenant },
      };
    } catch {
      throw new InvalidTokenError("the token is not valid");
    }
  }
}

export function callerOf(auth: AuthInfo | undefined): Caller {
  if (!auth) throw new Refused("sign in first");
  return { subject: auth.clientId, tenant: String(auth.extra?.tenant), scopes: auth.scopes };
}

export function requireScope(caller: Caller, scope: string): void {
  if (!caller.scopes.includes(scope)) throw new Refused(`this needs the scope ${scope}`);
}
