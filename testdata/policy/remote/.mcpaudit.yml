version: 1
allow_hosts: [mcp.example.com]
