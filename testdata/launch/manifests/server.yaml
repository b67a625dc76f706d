name: garden
type: server
image: example/garden
source: {commit: 5f0c1a7e9b3d48c2a6e1f7b09d4c3e8a2b6f5d1c}
run:
  volumes:
    - /var/run/docker.sock:/var/run/docker.sock # want: launch/host-mount
config:
  env:
    - name: GARDEN_TOKEN # want: auth/unmarked-secret
      value: "{{garden.token}}"
