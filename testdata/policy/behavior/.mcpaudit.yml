version: 1
allow_effects: [network]
allow_hosts: ["*.example.com"]
