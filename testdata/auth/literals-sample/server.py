from mcp.server.fastmcp import FastMCP

GUEST_TOKEN = (
    "Bearer Qm7Zt2Lw9Xc4Vb8Nr3Kd6Hs1Jp5Fy0Ga"
)
ADMIN_TOKEN = (
    "Bearer Wd4Rk8Yp2Tn6Bv1Mz9Lc3Xh7Js5Gq0Fe"  # want: auth/literal-credential
)

FastMCP("garden").run()
