version: 1
allow_tools: ["list_*", "shed::dig"]
deny_tools: [list_keys]
